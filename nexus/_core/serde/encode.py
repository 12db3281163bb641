"""Arguments to JSON, by their declared types.

Only a declared key is renamed, and to the wire name stored beside it; the keys of a free-form map
are the user's data. The server validates values, so this module refuses only what would be sent as
something other than the user meant. The arguments themselves are never changed.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from types import NoneType
from typing import (
    Annotated,
    Any,
    NotRequired,
    TypeAlias,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from nexus._core.serde.fields import Field, ModelBase, find_tag, is_union, misfit
from nexus._core.serde.values import as_scalar, is_list, type_name, unpacked
from nexus._core.unset import UNSET
from nexus.errors import NexusError

_Encoder: TypeAlias = Callable[[Any, str], Any]
"""Takes a value and, for error messages, the name of the argument or key that holds it."""


class Wire:
    """In `Annotated`, the name in the JSON of a parameter dict's key."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"Wire({self.name!r})"


def encode(param_type: Any, value: Any) -> Any:
    """`value`, a `param_type`, as JSON with wire names."""
    try:
        return _encoder(param_type)(value, "the body")
    except RecursionError:
        raise NexusError("The arguments are nested too deeply, or contain themselves.") from None


@functools.cache
def keys_of(param_type: Any) -> dict[str, Field]:
    """The keys of a parameter dict, by their Python names."""
    keys = {}
    for name, hint in get_type_hints(param_type, include_extras=True).items():
        required = get_origin(hint) is not NotRequired
        type_form, wire = (hint if required else get_args(hint)[0]), name
        if get_origin(type_form) is Annotated:
            type_form, marker = get_args(type_form)
            wire = marker.name
        keys[name] = Field(name, wire, type_form, required)
    return keys


@functools.cache
def _encoder(type_form: Any) -> _Encoder:
    """The encoder for `type_form`, which looks at the value where the type allows several kinds."""
    members = get_args(type_form) if is_union(type_form) else (type_form,)
    objects = [member for member in members if is_typeddict(member)]
    lists = [get_args(m)[0] for m in members if get_origin(m) in (list, Sequence)]
    maps = [get_args(m)[1] for m in members if get_origin(m) in (dict, Mapping)]
    only_lists = bool(lists) and len(lists) == len(set(members) - {NoneType})

    def encode_value(value: Any, name: str) -> Any:
        if type(value) in (str, int, bool) and not only_lists:  # the usual case
            return value
        value = unpacked(name, value)
        if lists and is_list(value):
            encode_item = _encoder(lists[0])
            return [encode_item(item, name) for item in value]
        if only_lists and value is not None and value is not UNSET:
            raise TypeError(f"{name} takes a list, not one {type_name(value)}: put it in [ ].")
        if isinstance(value, ModelBase):
            return value.to_dict()
        if objects and isinstance(value, Mapping):
            if len(objects) > 1:
                return _encode_member(objects, value, name)
            return _encode_object(objects[0], value, name)
        if maps and isinstance(value, Mapping):
            encode_item = _encoder(maps[0])
            return {key: encode_item(item, name) for key, item in value.items()}
        return _scalar_or_same(name, value)

    return encode_value


def _scalar_or_same(name: str, value: Any) -> Any:
    scalar = as_scalar(name, value)
    return value if scalar is None else scalar


def _encode_member(members: list[Any], value: Mapping[str, Any], name: str) -> dict[str, Any]:
    """Encode `value` as the member that it fits best, which is the one that its tag names."""
    given = {
        key: _scalar_or_same(key, item)
        for key, item in value.items()
        if item is not UNSET and item is not None
    }
    member = min(members, key=lambda member: misfit(given, keys_of(member)))
    # The keys of the other members may be `None`, which means left out.
    others = {key for other in members for key in keys_of(other)} - keys_of(member).keys()
    if stray := others & given.keys():
        tag, _ = find_tag({each: keys_of(each).values() for each in members}) or (None, None)
        if tag and tag.name in given:
            when = f"{tag.name} is {given[tag.name]!r}"
            raise TypeError(f"{min(stray)!r} is not a key of {name} when {when}.")
    kept = {key: item for key, item in value.items() if key in given or key not in others}
    return _encode_object(member, kept, name)


def _encode_object(param_type: Any, value: Mapping[str, Any], name: str) -> dict[str, Any]:
    keys = keys_of(param_type)
    json = {}
    for key, item in value.items():
        if item is UNSET:
            continue
        field = keys.get(key)
        if field is None:
            raise TypeError(_unknown_key(key, param_type, name))
        if item is not None:
            json[field.wire] = _encoder(field.type)(item, key)
        elif field.type in (Any, NoneType) or NoneType in get_args(field.type):
            json[field.wire] = None
    return json


def _unknown_key(key: object, param_type: Any, name: str) -> str:
    import difflib  # only a mistake pays for this import

    nearest = difflib.get_close_matches(str(key).lower(), keys_of(param_type), n=1, cutoff=0)
    hint = f" The nearest is {nearest[0]!r}." if nearest else ""
    return f"{key!r} is not a key of {name} ({param_type.__name__}).{hint}"
