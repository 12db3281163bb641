"""The tables of the chat routes. An app may read them and delete rows, but never changes a row.

`nexus.web._store.records.StoredChat` explains the columns.
"""

from __future__ import annotations

from typing import ClassVar

from django.db import models

__all__ = ["ChatRecord", "MessageRecord"]


class ChatRecord(models.Model):
    """One chat. Deleting it deletes its messages too."""

    key = models.CharField(max_length=64, primary_key=True)
    revision = models.CharField(max_length=32)
    scope = models.CharField(max_length=64)
    user_id = models.TextField(null=True)
    page_id = models.TextField()
    title = models.TextField()
    updated_at = models.BigIntegerField(null=True)
    message_count = models.IntegerField()
    chat_id = models.TextField(null=True)
    last_turn_id = models.TextField(null=True)
    turn = models.TextField(null=True)
    replay = models.BinaryField(null=True)
    was_deleted = models.BooleanField()
    is_renamed = models.BooleanField(db_default=False)
    inbox_cursor = models.TextField(null=True)

    class Meta:
        db_table = "nexus_chats"
        indexes: ClassVar = [
            models.Index(fields=["scope", "updated_at"], name="nexus_chats_by_scope")
        ]


class MessageRecord(models.Model):
    """One message of a chat. Its `content` is the JSON text of a `UIMessage`."""

    chat = models.ForeignKey(
        ChatRecord, models.CASCADE, related_name="messages", db_column="chat_key", db_index=False
    )
    position = models.IntegerField()
    id_digest = models.CharField(max_length=64)
    content = models.TextField()
    file_digests = models.TextField()

    class Meta:
        db_table = "nexus_messages"
        constraints: ClassVar = [
            models.UniqueConstraint(fields=["chat", "position"], name="nexus_messages_in_order")
        ]
