"""A Django backend for the AI SDK's `useChat`, under WSGI or ASGI. Needs the `django` extra.

This package is also a Django app. Add `"nexus.django"` to `INSTALLED_APPS`, and run `migrate`.
"""

from nexus._lazy import needs_extra

with needs_extra("django"):
    from nexus.django._urls import chat_urls

__all__ = ["chat_urls"]
