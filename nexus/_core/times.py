"""Timestamps, between their text on the wire and aware `datetime`s."""

from datetime import UTC, datetime
from typing import Any


def parse_time(value: Any, _type: object = None) -> Any:
    """The aware `datetime` that `value` spells, else `value` as it is. No offset means UTC."""
    try:
        moment = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return value
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def format_time(moment: datetime) -> str:
    """`moment` in UTC, spelled as JavaScript spells it, with more digits only if it has them."""
    if moment.utcoffset() is None:
        raise ValueError(
            f"The datetime {moment} has no time zone, so it names no one moment. "
            "Give it one, for example with tzinfo=datetime.UTC."
        )
    digits = "microseconds" if moment.microsecond % 1000 else "milliseconds"
    return moment.astimezone(UTC).isoformat(timespec=digits).replace("+00:00", "Z")
