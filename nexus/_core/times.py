"""Timestamps, between their text on the wire and aware `datetime`s."""

from datetime import UTC, datetime
from typing import Any

_from_iso = datetime.fromisoformat  # looking it up each time costs a tenth of decoding a page


def is_time(type_form: Any) -> bool:
    """Whether `type_form` is `datetime`, or the subclass that freezegun puts in its place."""
    return isinstance(type_form, type) and issubclass(type_form, datetime)


def parse_time(value: Any, _type: object = None) -> Any:
    """The aware `datetime` in the text `value`, else `value` as it is. No offset means UTC."""
    if value is None:  # common, and an exception is slow
        return None
    try:
        moment = _from_iso(value)
    except (TypeError, ValueError):
        return value
    return moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment


def format_time(moment: datetime) -> str:
    """`moment` in UTC, as JavaScript writes it, with microseconds only if it has them."""
    if moment.utcoffset() is None:
        raise ValueError(
            f"The datetime {moment} has no time zone, so it is ambiguous. "
            "Give it one, for example with tzinfo=datetime.UTC."
        )
    digits = "microseconds" if moment.microsecond % 1000 else "milliseconds"
    return moment.astimezone(UTC).isoformat(timespec=digits).replace("+00:00", "Z")
