"""Adds the columns for a renamed chat and for people's replies."""

from typing import Any

from django.db import migrations, models

__all__ = ["Migration"]


def _hold_any_text_on_mysql(apps: object, editor: Any) -> None:
    """The database's default character set may lack emoji, and may take `Ada` for `ada`."""
    if editor.connection.vendor == "mysql":
        text = "LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
        editor.execute(
            f"ALTER TABLE nexus_chats MODIFY user_id {text}, "
            f"MODIFY page_id {text} NOT NULL, MODIFY title {text} NOT NULL"
        )


class Migration(migrations.Migration):
    """The second version of the schema."""

    dependencies = [("nexus", "0001_initial")]  # noqa: RUF012

    operations = [  # noqa: RUF012
        migrations.AddField("ChatRecord", "is_renamed", models.BooleanField(db_default=False)),
        migrations.AddField("ChatRecord", "inbox_cursor", models.TextField(null=True)),
        migrations.RunPython(
            _hold_any_text_on_mysql,
            migrations.RunPython.noop,
            atomic=False,
            hints={"model_name": "chatrecord"},
        ),
    ]
