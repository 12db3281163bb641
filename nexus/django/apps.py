"""The configuration of the Django app."""

from django.apps import AppConfig

__all__ = ["NexusConfig"]


class NexusConfig(AppConfig):
    """The app that holds the tables of the chat routes."""

    name = "nexus.django"
    label = "nexus"
    verbose_name = "Nexus chats"
    default_auto_field = "django.db.models.BigAutoField"
