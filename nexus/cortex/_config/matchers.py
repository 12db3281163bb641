"""Rewrites a hook's matcher so that the CLI matches what the user meant.

The CLI reads a matcher as a JavaScript regular expression, which has no inline flags, and compares
it case-sensitively with the whole of a runtime id. So `WebSearch` would never match `web_search`,
and the hook would silently never run. We send `[wW][eE][bB]_?[sS]...` instead. The result uses only
syntax that means the same in Python and JavaScript.

For the same reason we refuse a matcher that no name can match. While the parser translates, it
tracks where in a name each piece of the pattern can end. This errs towards accepting: it assumes
that every lookaround succeeds.
"""

from __future__ import annotations

import enum
import re
import string
from typing import TypeAlias

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError

_TOKEN = re.compile(
    r"""
      \s*[|,]\s*                                        # between alternatives
    | \(\?(?:[:=!]|<[=!]|P?<\w+>) | \(\s* | \s*\)       # the start or end of a group
    | \[\^?\]?(?:\\.|[^]\\])*\]?                        # a character class
    | (?:[*+?]|\{(?:\d+,?|\d*,\d+)\})\??                # a quantifier
    | \\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)           # an escape
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_QUANTIFIER = re.compile(r"[*+?]\??|\{.+")
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")
# These are valid regular expressions, but the user almost certainly meant another syntax.
_GLOB = re.compile(r"__\*|(?<!\\)_\*\s*(?:$|[|,])")
_SCOPE = re.compile(
    r"""
      \w\((?!\?)[^()\[\\]*?(?:[:/]|[\w*]\ +[\w*.-])                # Bash(git:*), Bash(rm -rf)
    | (?:^|[|,\ ])[A-Z][A-Za-z]+\(\.?[a-z][\w.*-]*\)(?:$|[|,\ ])   # Bash(rm), Read(.env)
    """,
    re.VERBOSE,
)
_LONGEST_MATCHER = 10_000


class _Place(enum.Enum):
    """How much of a name has been matched."""

    START = enum.auto()
    INSIDE = enum.auto()
    END = enum.auto()  # `$` has matched, so no character may follow.


_Places: TypeAlias = set[_Place]


def translate_matcher(matcher: object, event: str) -> str | None:
    """The pattern to send for `matcher`, or `None` if it matches everything."""
    if matcher is None or check.text("HookMatcher.matcher", matcher) == "":
        return None
    source = " ".join(str(matcher).split()).removeprefix("(?i)")
    if source == "*":
        return None
    if len(source) > _LONGEST_MATCHER:
        raise CortexError(f"A hook's matcher may have at most {_LONGEST_MATCHER:,} characters.")
    label = f"The {event} matcher {matcher!r}"
    if _GLOB.search(source):
        raise CortexError(f'{label} cannot match as meant. For "any text", write ".*", not "*".')
    if _SCOPE.search(source):
        raise CortexError(f"{label} can never match. It sees a tool's name, but not its input.")
    # A plugin's sub-agent has a colon in its name. A tool does not.
    punctuation = "_.-:" if event.startswith("Subagent") else "_.-"
    try:
        pattern = _MatcherParser(source, punctuation).translate()
        if pattern is not None:
            re.compile(pattern)
    except (re.error, FutureWarning, OverflowError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise CortexError(f"{label} is not a valid regular expression: {reason}.") from None
    if pattern is None:
        raise CortexError(
            f"{label} has a part that can never match a name. "
            'Write a name, a list such as "Write, Edit", or a regular expression.'
        )
    return pattern


class _MatcherParser:
    """A recursive-descent parser.

    Each method takes the places where its piece of the pattern can begin. It returns the piece's
    translation and the places where the piece can end. With no such place, it can never match.
    """

    def __init__(self, source: str, punctuation: str) -> None:
        self._tokens = [token.strip() or token for token in _TOKEN.findall(source)]
        self._tokens = ["|" if token == "," else token for token in self._tokens]
        self._position = 0
        self._name_characters = string.ascii_letters + string.digits + punctuation
        self._in_lookbehind = False

    def translate(self) -> str | None:
        """The whole pattern, or `None` if one of its alternatives can never match a name."""
        alternatives = []
        while self._peek():
            if self._peek() == "|":  # This also skips a comma at the end of a list.
                self._take()
                continue
            if self._peek() == ")":
                raise re.error("unbalanced parenthesis")
            pattern, ends = self._top_level_alternative()
            if not ends - {_Place.START}:
                return None
            alternatives.append(pattern)
        return f"(?:{'|'.join(alternatives)})" if alternatives else None

    def _peek(self, offset: int = 0) -> str:
        position = self._position + offset
        return self._tokens[position] if 0 <= position < len(self._tokens) else ""

    def _take(self) -> str:
        self._position += 1
        return self._peek(-1)

    def _top_level_alternative(self) -> tuple[str, _Places]:
        length = 0
        while self._peek(length) not in ("", "|"):
            length += 1
        text = "".join(self._tokens[self._position : self._position + length])
        if text != "*" and not re.fullmatch("[A-Za-z]+", text):
            return self._sequence({_Place.START})
        # The case of a plain name is ignored, so it cannot tell us where its words begin.
        self._position += length
        return ".*" if text == "*" else "_?".join(map(_either_case, text)), {_Place.INSIDE}

    def _sequence(self, places: _Places) -> tuple[str, _Places]:
        pattern = ""
        while self._peek() not in ("", "|", ")"):
            piece, ends = self._atom(places)
            if _QUANTIFIER.fullmatch(self._peek()):
                quantifier = self._take().replace("{,", "{0,")
                piece += quantifier
                if re.match(r"[*?]|\{0+[,}]", quantifier):
                    ends = ends | places
            pattern, places = pattern + piece, ends
        return pattern, places

    def _atom(self, places: _Places) -> tuple[str, _Places]:
        token = self._take()
        if _QUANTIFIER.fullmatch(token):
            raise re.error("nothing to repeat, or an inline flag")
        if token.startswith("("):
            return self._group(token, places)
        if token in ("^", r"\A"):
            return "^", places & {_Place.START}
        if token in ("$", r"\Z"):
            return "$", {_Place.END} if places - {_Place.START} else set()
        if re.fullmatch(r"\\[bB1-9]", token):
            return token, places
        if token.startswith("[") or re.fullmatch(r"\.|\\[dDsSwW]", token):
            pattern = _class_in_either_case(token) if token.startswith("[") else token
            fits = not token.isascii() or re.search(pattern, self._name_characters) is not None
        else:
            character = _literal(token)
            pattern, fits = _either_case(character), character in self._name_characters
            fits = fits or character.isalnum()
        if _Place.INSIDE in places and self._starts_a_word():
            pattern = f"(?:_?{pattern})"
        return pattern, {_Place.INSIDE} if fits and places - {_Place.END} else set()

    def _starts_a_word(self) -> bool:
        """Whether the last token is a capital that follows an underscore in the runtime id."""
        before, letter, after = self._peek(-2), self._peek(-1), self._peek()
        if self._in_lookbehind:  # Python requires a fixed width there.
            return False
        continues_capitals = len(before) == 1 and before.isupper() and not after.islower()
        is_capital = re.fullmatch(r"[A-Z]|\[[A-Z][A-Z-]*\]", letter) is not None
        return is_capital and before != "_" and not continues_capitals

    def _group(self, opening: str, places: _Places) -> tuple[str, _Places]:
        was_in_lookbehind = self._in_lookbehind
        self._in_lookbehind |= opening in ("(?<=", "(?<!")
        alternatives = [self._sequence(places)]
        while (token := self._take()) == "|":
            alternatives.append(self._sequence(places))
        if token != ")":
            raise re.error("missing )")
        self._in_lookbehind = was_in_lookbehind
        if opening.endswith(">"):  # The two languages spell a group's name differently.
            opening = "("
        pattern = f"{opening}{'|'.join(pattern for pattern, _ in alternatives)})"
        if opening in _LOOKAROUNDS:
            return pattern, places
        return pattern, {place for _, ends in alternatives for place in ends}


def _literal(token: str) -> str:
    """The character that a token stands for."""
    if len(token) > 2:
        return chr(int(token[2:], 16))
    if token == "\\" or re.fullmatch(r"\\[A-Za-z0]", token):
        raise re.error(f"unsupported escape {token}")
    return token[-1]


def _either_case(character: str) -> str:
    other = character.swapcase()
    if len(other) == 1 and other != character:
        return f"[{character.lower()}{character.upper()}]"
    return character if character == "-" else re.escape(character)


def _class_in_either_case(token: str) -> str:
    re.compile(token)
    negation = "^" if token.startswith("[^") else ""
    members = token[1 + len(negation) : -1]
    if members.startswith(("]", "-", "^")):  # These are literal only in their present position.
        members = "\\" + members
    present = re.findall(f"[{members}]", string.ascii_letters)
    missing = [letter.swapcase() for letter in present if letter.swapcase() not in present]
    return f"[{negation}{''.join(missing)}{members}]"
