"""Creates the chat tables."""

from django.db import migrations, models

__all__ = ["Migration"]


class Migration(migrations.Migration):
    """The first version of the schema."""

    initial = True

    operations = [  # noqa: RUF012
        migrations.CreateModel(
            name="ChatRecord",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("revision", models.CharField(max_length=32)),
                ("scope", models.CharField(max_length=64)),
                ("user_id", models.TextField(null=True)),
                ("page_id", models.TextField()),
                ("title", models.TextField()),
                ("updated_at", models.BigIntegerField(null=True)),
                ("message_count", models.IntegerField()),
                ("chat_id", models.TextField(null=True)),
                ("last_turn_id", models.TextField(null=True)),
                ("turn", models.TextField(null=True)),
                ("replay", models.BinaryField(null=True)),
                ("was_deleted", models.BooleanField()),
            ],
            options={
                "db_table": "nexus_chats",
                "indexes": [
                    models.Index(fields=["scope", "updated_at"], name="nexus_chats_by_scope")
                ],
            },
        ),
        migrations.CreateModel(
            name="MessageRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.IntegerField()),
                ("id_digest", models.CharField(max_length=64)),
                ("content", models.TextField()),
                ("file_digests", models.TextField()),
                (
                    "chat",
                    models.ForeignKey(
                        db_column="chat_key",
                        db_index=False,
                        on_delete=models.CASCADE,
                        related_name="messages",
                        to="nexus.chatrecord",
                    ),
                ),
            ],
            options={
                "db_table": "nexus_messages",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("chat", "position"), name="nexus_messages_in_order"
                    )
                ],
            },
        ),
    ]
