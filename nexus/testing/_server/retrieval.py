"""Finds the passages that fit a query.

The service compares meanings, with a model. This module only compares words: a passage is a hit if
it shares a word with the query, and a rare word counts for more than a common one.
"""

from __future__ import annotations

import collections
import re
from collections.abc import Sequence

import attrs

# A passage has at most 1,000 characters. It ends at a blank line if it can, or else at a space.
_PASSAGE = re.compile(r"\S(?:.{0,999}\Z|.{0,999}(?=\n\s*\n)|.{0,999}(?=\s)|.{0,999})", re.DOTALL)
# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")


@attrs.frozen
class Passage:
    """A piece of a document, as a query returns it."""

    text: str
    words: frozenset[str]


def split(text: str) -> list[Passage]:
    """The passages of a document."""
    return [Passage(piece.rstrip(), _words(piece)) for piece in _PASSAGE.findall(text)]


def scores(query: str, passages: Sequence[Passage]) -> list[float]:
    """A score from 0 to 1 for each passage. A passage that is no hit scores 0."""
    wanted = _words(query)
    shared = [wanted & passage.words for passage in passages]
    frequency = collections.Counter(word for words in shared for word in words)
    weights = {word: 1 / max(frequency[word], 1) for word in wanted}
    total = sum(weights.values()) or 1
    return [round(sum(weights[word] for word in words) / total, 9) for words in shared]


def missing_words(expected: str, given: str) -> list[str]:
    """The words of one text that another lacks."""
    present, words = _words(given), dict.fromkeys(_WORD.findall(expected))
    return [word for word in words if not _words(word) <= present]


def _words(text: str) -> frozenset[str]:
    return frozenset(_ENGLISH_ENDING.sub("", word) for word in _WORD.findall(text.casefold()))
