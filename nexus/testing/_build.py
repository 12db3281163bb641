"""Models for tests, filled with sample values. The same call always gives an equal model."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from datetime import UTC, datetime
from types import NoneType
from typing import Any, Final, Literal, TypeVar, get_args, get_origin

from nexus._core.model import Model
from nexus._core.serde.fields import fields_of, is_model, is_union, misfit
from nexus._core.times import is_time, parse_time

M = TypeVar("M", bound=Model)

_SAMPLES: Final[Mapping[Any, object]] = {int: 0, float: 0.0, bool: False}


def build(cls: type[M], /, **fields: Any) -> M:
    """A valid model of class `cls`, with sample values in the fields that are not given.

        agent = build(AgentDetail, first_name="Ada", model_config={"model_name": "gpt-4.1"})

    A field that may be `None` is `None`. Text is a sample word, a number is 0, a bool is `False`,
    and a list or map is empty. A dict that is given for a nested model is built in the same way.

    Raises:
        TypeError: If `cls` is no model, or has no field of a given name.
    """
    if not is_model(get_origin(cls) or cls):
        raise TypeError(f"build takes a class from nexus.models, not {cls!r}")
    kind: type[M] = get_origin(cls) or cls  # `Page[AgentSummary]` builds a `Page`
    declared = {field.name: field for field in fields_of(kind)}
    if unknown := sorted(fields.keys() - declared.keys()):
        nearest = difflib.get_close_matches(unknown[0].lower(), declared, n=1, cutoff=0)
        hint = f" The nearest is {nearest[0]!r}." if nearest else ""
        raise TypeError(f"{unknown[0]!r} is not a field of {kind.__name__}.{hint}")
    samples = {
        name: _sample(name, field.type)
        for name, field in declared.items()
        if field.required and name not in fields
    }
    given = {name: _completed(value, declared[name].type) for name, value in fields.items()}
    return kind(**samples, **given)


def _sample(name: str, type_form: Any) -> Any:
    arguments, origin = get_args(type_form), get_origin(type_form)
    if is_union(type_form):
        return None if NoneType in arguments else _sample(name, arguments[0])
    if origin is Literal:
        # A built page must not claim that others follow, and "data-*" stands for many tags.
        value = "exhausted" if name == "paging" else arguments[0]
        return value.replace("*", "sample") if isinstance(value, str) else value
    if origin in (list, dict):
        return origin()
    if is_model(type_form):
        return build(type_form)
    if is_time(type_form):
        return datetime(2025, 1, 1, tzinfo=UTC)
    return f"sample-{name.replace('_', '-')}" if type_form is str else _SAMPLES.get(type_form)


def _completed(value: Any, type_form: Any) -> Any:
    """`value` with models in place of dicts and times in place of text, where it is so declared."""
    members = get_args(type_form) if is_union(type_form) else (type_form,)
    models = [member for member in members if is_model(member)]
    lists = [get_args(member)[0] for member in members if get_origin(member) is list]
    if isinstance(value, Mapping) and models:
        return build(_best_fit(models, value), **value)
    if isinstance(value, list | tuple) and lists:
        return [_completed(item, lists[0]) for item in value]
    return parse_time(value) if any(map(is_time, members)) else value


def _best_fit(models: list[Any], value: Mapping[str, Any]) -> Any:
    return min(models, key=lambda cls: misfit(value, {f.name: f for f in fields_of(cls)}))
