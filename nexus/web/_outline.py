"""Parses the JSON body of a POST in little more memory than the body itself takes.

`useChat` posts the whole chat with every file, and the routes need only the last message. Plain
`json.loads` would copy the body twice, at four bytes a character if it has a single emoji. So the
body is parsed as an outline, in which each long or non-ASCII string is replaced by its position.
The messages are parsed one at a time, and only the strings that are needed are then decoded.
"""

from __future__ import annotations

import codecs
import contextlib
import json
import re
from collections import deque
from collections.abc import Callable, Iterator, ValuesView
from typing import Any, Final

from nexus.web._http import Refusal

MAX_VALUES: Final = 1_000_000
"""Each JSON value takes some 50 bytes once it is parsed, however short it is."""

_MAX_DEPTH: Final = 64
_NOT_JSON: Final = "The body is not JSON."
_TOO_DEEP: Final = "The body is nested too deeply."

# What the outline keeps as it is, and then what it shortens. The closing quote is optional, so that
# an unclosed string is scanned only once.
_SECTION: Final = re.compile(
    rb"""
    (?P<kept> (?: [^"\s]++ | "[\w .-]{0,40}" | \s{1,63}+(?!\s) )*+ )
    (?: (?P<string> "[^"\\]*+(?:\\.[^"\\]*+)*+"? ) | \s*+ )
    """,
    re.DOTALL | re.VERBOSE,
)
_POSITION: Final = re.compile(rb'"@(\d+):(\d+)"')
_SPACE: Final = re.compile(r"[ \t\r\n]*")
# Up to 256 KiB of a string, cut outside any JSON escape, percent escape or UTF-8 character.
_PIECE: Final = re.compile(
    rb"(?:[^\\%]{1,1024}[\x80-\xbf]{0,3}|\\ud[89ab]..\\u....|\\u....|\\.|%[\da-f]{0,2}){1,256}",
    re.DOTALL | re.IGNORECASE,
)
_decoder = json.JSONDecoder()


class Outline:
    """A JSON document whose strings are decoded on demand.

    In the values that `fields` returns, a short plain string such as a key or a `type` stands for
    itself. Any other string must be read with `text`, `pieces` or `restored`.
    """

    def __init__(self, body: bytes) -> None:
        self._body = body

    def fields(self, long_list: str, is_wanted: Callable[[Any], bool]) -> dict[str, Any]:
        """The document's fields. The list named `long_list` keeps only its last wanted item."""
        fields: dict[str, Any] = {}
        with _refusing_bad_json():
            scanner = _Scanner(self._shortened())
            if not scanner.take("{"):
                scanner.value()
            else:
                for _ in scanner.entries("}"):
                    name = scanner.name()
                    if name == long_list and scanner.take("["):
                        items = (scanner.value() for _ in scanner.entries("]"))
                        fields[name] = list(deque(filter(is_wanted, items), maxlen=1))
                    else:
                        fields[name] = scanner.value()
            scanner.check_end()
        return fields

    def size(self, value: object) -> int:
        """About how many bytes a value takes in the body. For a string it is exact."""
        if isinstance(value, str):
            return len(self._raw(value))
        outline = _dumps(value)
        positions = _POSITION.finditer(outline)
        return len(outline) + sum(int(at[2]) - int(at[1]) - len(at[0]) for at in positions)

    def restored(self, value: object) -> Any:
        """A value with all its strings. Check its `size` first."""
        return _loads(_POSITION.sub(lambda at: self._body[int(at[1]) : int(at[2])], _dumps(value)))

    def text(self, string: str) -> str:
        """A whole string. Check its `size` first."""
        return "".join(self.pieces(string))

    def pieces(self, string: str) -> Iterator[str]:
        """A string in pieces of bounded size. No percent escape is split between two."""
        for piece in _PIECE.finditer(self._raw(string)):
            yield _loads(b'"%b"' % piece[0])

    def _shortened(self) -> str:
        outline, body = bytearray(), memoryview(self._body)
        start = len(codecs.BOM_UTF8) if self._body.startswith(codecs.BOM_UTF8) else 0
        for count, section in enumerate(_SECTION.finditer(self._body, start)):
            if count > 2 * MAX_VALUES:  # a value and its key
                raise too_many_values()
            outline += body[section.start() : section.end("kept")]
            outline += b'"@%d:%d"' % section.span("string") if section.lastindex == 2 else b" "
        if sum(map(outline.count, b"[{,")) > MAX_VALUES:
            raise too_many_values()
        return outline.decode("ascii")  # JSON allows other characters only within strings

    def _raw(self, string: str) -> memoryview:
        if not string.startswith("@"):
            return memoryview(string.encode())
        start, end = map(int, string[1:].split(":"))
        return memoryview(self._body)[start + 1 : end - 1]


class _Scanner:
    """Steps through the outer levels of a JSON text. It raises `ValueError` at a syntax error."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._move_to(0)

    def take(self, mark: str) -> bool:
        """Pass the punctuation `mark`, if it comes next."""
        if is_next := self._text.startswith(mark, self._position):
            self._move_to(self._position + 1)
        return is_next

    def value(self) -> Any:
        value, end = _decoder.raw_decode(self._text, self._position)
        self._move_to(end)
        return value

    def name(self) -> str:
        """The name of a field, up to its value."""
        if not isinstance(name := self.value(), str) or not self.take(":"):
            raise ValueError("Expected a field")
        return name

    def entries(self, closing: str) -> Iterator[None]:
        """Pause before each entry of an open list or object, for the caller to read it."""
        if self.take(closing):
            return
        yield
        while self.take(","):
            yield
        if not self.take(closing):
            raise ValueError(f"Expected {closing}")

    def check_end(self) -> None:
        if self._position < len(self._text):
            raise ValueError("Text follows the JSON value")

    def _move_to(self, position: int) -> None:
        space = _SPACE.match(self._text, position)
        assert space is not None
        self._position = space.end()


def too_many_values() -> Refusal:
    return Refusal(413, f"This chat is over the limit of {MAX_VALUES:,} JSON values.")


def _loads(data: bytes) -> Any:
    with _refusing_bad_json():
        return json.loads(data.decode(errors="surrogatepass"))


def _dumps(value: object) -> bytes:
    """A value as JSON. What could not be stored and read again is refused: NaN, or deep nesting."""
    level = [value]
    for _ in range(_MAX_DEPTH):
        lists = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for each in lists if isinstance(each, list | ValuesView) for item in each]
    if level:
        raise Refusal(400, _TOO_DEEP)
    with _refusing_bad_json():
        return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()


@contextlib.contextmanager
def _refusing_bad_json() -> Iterator[None]:
    try:
        yield
    except ValueError:
        raise Refusal(400, _NOT_JSON) from None
    except RecursionError:
        raise Refusal(400, _TOO_DEEP) from None
