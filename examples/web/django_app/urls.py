"""The chat, and the three files of its page."""

import os
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.urls import path
from hooks import after_turn, before_turn, on_feedback

from nexus import NexusClient
from nexus.django import chat_urls

PAGE = Path(__file__).parents[1] / "page" / "dist"


def page(request: HttpRequest, name: str, kind: str) -> HttpResponse:
    return HttpResponse((PAGE / name).read_bytes(), content_type=f"{kind}; charset=utf-8")


urlpatterns = [
    path("", page, {"name": "index.html", "kind": "text/html"}),
    path("main.js", page, {"name": "main.js", "kind": "text/javascript"}),
    path("style.css", page, {"name": "style.css", "kind": "text/css"}),
    *chat_urls(
        NexusClient(),
        os.environ["NEXUS_DEPLOYMENT_ID"],
        anonymous=True,  # with accounts: user=lambda request: request.user.pk
        before_turn=before_turn,
        after_turn=after_turn,
        on_feedback=on_feedback,
    ),
]
