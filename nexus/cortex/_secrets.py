"""Keeps known secrets out of errors, logs and reprs.

The CLI may quote a secret inside JSON, and that JSON may be quoted again, so one secret has many
spellings. Instead of listing them, we remove the escapes from both the secret and the text, search
there, and map each match back to its place in the original text.
"""

from __future__ import annotations

import bisect
import json
import logging
import re
import traceback
from collections.abc import Iterable, Iterator, Mapping

from attrs import field, fields, frozen

_logger = logging.getLogger("nexus.cortex")

_SHORTEST_SECRET = 6  # Masking shorter values would mostly hide ordinary words.
_BACKSLASHES = r"(?:\\(?:u005[cC])*)+"
_ESCAPE = re.compile(
    rf"""{_BACKSLASHES} (?:
        u(?P<high>[dD][89abAB]\w\w) {_BACKSLASHES} u(?P<low>[dD][c-fC-F]\w\w)
        | (?P<code>u\w\w\w\w | x\w\w | U000\w\w\w\w\w)
        | (?P<letter>[bfnrt])
    )?""".replace(r"\w", "[0-9a-fA-F]"),
    re.VERBOSE,
)
_CONTROL_CHARACTERS = dict(zip("bfnrt", "\b\f\n\r\t", strict=True))


class SecretMasker:
    """The secrets that one CLI was given. Any thread may mask text while another adds secrets."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets = frozenset(secrets)

    def add(self, value: object) -> None:
        """Treat every string and number in `value`, at any depth, as a secret."""
        self._secrets |= {part for part in _parts(value) if len(part) >= _SHORTEST_SECRET}

    def found_in(self, text: str) -> list[str]:
        """The secrets that occur in `text`."""
        return sorted({secret for _, _, secret in self._matches(text)})

    def mask(self, value: object, *, start: int = 0) -> str:
        """`value` as text from `start` on, with `***` for each secret, even one that is cut."""
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        pieces: list[str] = []
        position = start
        for begin, end, _ in sorted(self._matches(text)):
            if end > position:
                if begin >= position or not pieces:  # Otherwise it overlaps the previous match.
                    pieces += (text[position:begin], "***")
                position = end
        return "".join((*pieces, text[position:]))

    def log_error(self, message: str, error: BaseException | None = None) -> None:
        """Log `message`, with the traceback of `error`."""
        trace = "".join(traceback.format_exception(error)).rstrip() if error is not None else ""
        if self.found_in(trace):  # A handler would print the exception itself unmasked.
            message, error = f"{message}\n{trace}", None
        _logger.error("%s", self.mask(message), exc_info=error)

    def _matches(self, text: str) -> Iterator[tuple[int, int, str]]:
        if not (secrets := self._secrets):
            return
        plain = _Unescaped(text)
        for secret in secrets:
            for begin in _find_all(secret, text):
                yield begin, begin + len(secret), secret
            if plain.text != text and (needle := _Unescaped(secret).text):
                for begin in _find_all(needle, plain.text):
                    yield plain.origin(begin), plain.origin(begin + len(needle)), secret


NO_SECRETS = SecretMasker()


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class MaskedRepr:
    """A base for objects that hold the CLI's text. The repr masks secrets and omits `None`s."""

    _masker: SecretMasker = field(default=NO_SECRETS, repr=False, eq=False)

    def __repr__(self) -> str:
        shown = (
            f"{each.name}={self._masker.mask(repr(value))}"
            for each in fields(type(self))
            if each.repr and (value := getattr(self, each.name)) is not None
        )
        return f"{type(self).__name__}({', '.join(shown)})"


class _Unescaped:
    """Text without its JSON and Python escapes, however many layers of them there were."""

    def __init__(self, original: str) -> None:
        self._ends = [0]  # Where each escape ends in the new text.
        self._shifts = [0]  # How many characters had been removed by then.
        self.text = _ESCAPE.sub(self._decode, original)

    def origin(self, position: int) -> int:
        """The position in the original text."""
        return position + self._shifts[bisect.bisect_right(self._ends, position) - 1]

    def _decode(self, escape: re.Match[str]) -> str:
        if escape["high"]:
            character = bytes.fromhex(escape["high"] + escape["low"]).decode("utf-16-be")
        elif escape["code"]:
            character = chr(int(escape["code"][1:], 16))
        else:
            character = _CONTROL_CHARACTERS.get(escape["letter"], "")
        self._shifts.append(self._shifts[-1] + len(escape[0]) - len(character))
        self._ends.append(escape.end() - self._shifts[-1])
        return character


def _parts(value: object) -> Iterator[str]:
    if isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _parts(inner)
    elif isinstance(value, str | int):
        # The CLI may quote only the token of "Bearer token", "?key=token" or "me:token@db".
        text = value if isinstance(value, str) else str(value)
        yield from (text, *re.findall(r"[^\s=&]+", text), *re.findall(r"[^:@]+", text))


def _find_all(needle: str, text: str) -> Iterator[int]:
    position = text.find(needle)
    while position >= 0:
        yield position
        position = text.find(needle, position + len(needle))
