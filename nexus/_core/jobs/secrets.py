"""Keeps a webhook's URL and a run's polling token out of errors, logs, spans and observers.

The request chain builds all of those from the responses that it gets. So the secrets are masked in
each response before the chain sees it, and the one flow that needs them reads the original here.
"""

from __future__ import annotations

import contextlib
import json
import re
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from nexus._core.flow.middleware import intercept
from nexus._core.flow.steps import Flow, Response, Send, Step
from nexus._headers import Headers
from nexus.errors import NexusError

T = TypeVar("T")

_SECRET_FIELD = re.compile(r'"(?:pollingToken|webhookUrl|testWebhookUrl)"\s*:\s*"([^"]+)')
_SHORTEST_SECRET = 6  # anything shorter would match innocent text
_KEY_IN_URL = re.compile(r"[\w~%+-]{16,}|(?=[\w~%+-]*\d)[\w~%+-]{8,}")  # not a plain word


class RunSecrets:
    """The secrets of one run, learned from the responses that bring them."""

    def __init__(self) -> None:
        self._spellings: set[str] = set()
        self._document: object = None
        self._has_started = False  # after that, such fields are the run's own output

    def hidden_from(self, flow: Flow[T]) -> Flow[T]:
        """Run `flow`, which sees each response with the secrets masked."""
        return intercept(flow, self._perform)

    def field(self, name: str) -> Any:
        """A value of the latest response, unmasked: from under its `data`, or from its top."""
        top = self._document if isinstance(self._document, dict) else {}
        data = top.get("data")
        value = data.get(name) if isinstance(data, dict) else None
        return top.get(name) if value is None else value

    def mask(self, text: str) -> str:
        for spelling in sorted(self._spellings, key=len, reverse=True):
            text = text.replace(spelling, "[redacted]")
        return text

    def _perform(self, step: Step) -> Flow[Any]:
        try:
            result = yield step
        except NexusError as error:  # a network library's text can quote the URL
            error.args = (self.mask(str(error)),)
            raise
        if not isinstance(step, Send):
            return result
        text, self._document = result.body.decode("utf-8-sig", "replace"), None
        with contextlib.suppress(ValueError, RecursionError):
            self._document = json.loads(text)
            text = json.dumps(self._document)  # an escape such as `\/` would hide a secret
        if not self._has_started:
            for secret in _SECRET_FIELD.findall(text):
                self._learn(secret)
            self._has_started = step.external and result.status // 100 == 2
        # A webhook's headers could hold a token that its body does not name.
        headers = Headers(
            (name, self.mask(value))
            for name, value in result.headers.items()
            if not step.external or name.lower() in ("content-type", "retry-after")
        )
        return Response(result.status, headers, self.mask(text).encode())

    def _learn(self, secret: str) -> None:
        """A URL may be echoed whole, as its path, or as just the key in it."""
        parts = [secret]
        if "://" in secret:
            target = "/" + secret.partition("://")[2].partition("/")[2]
            parts += [target, target.partition("?")[0], *_KEY_IN_URL.findall(target)]
        for part in parts:
            if len(part) >= _SHORTEST_SECRET:
                escaped = part.replace("/", r"\/")
                self._spellings |= {part, escaped, unquote(part), quote(part, safe="")}
