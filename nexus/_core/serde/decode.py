"""JSON to models, through cattrs.

Decoding never raises and never coerces: every hook hands over, as it came, a value that does not
have the shape it expects. `None` is such a value, so an optional type costs nothing extra.
Hooks are built on first use, once for each type.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from datetime import datetime
from typing import Any, Protocol, cast, get_args, get_origin

from cattrs import BaseConverter

from nexus._core.model import Model, StreamEvent, UnknownChunk, fields_of
from nexus._core.serde.unions import find_tag, is_union, misfit
from nexus._core.times import parse_time


class _Hook(Protocol):
    """A cattrs hook that can also be called with the value alone."""

    def __call__(self, value: Any, _type: object = None, /) -> Any: ...


@functools.cache
def decoder(type_form: Any) -> Callable[[Any], Any]:
    """The function that turns parsed JSON into a `type_form`."""
    return _hook(type_form)


def _hook(type_form: Any) -> _Hook:
    return cast(_Hook, _converter.get_structure_hook(type_form))


def _is_model(type_form: Any) -> bool:
    return isinstance(type_form, type) and issubclass(type_form, Model)


def _is_a(container: type) -> Callable[[Any], bool]:
    return lambda type_form: get_origin(type_form) is container


def _is_plain(type_form: Any) -> bool:
    """Whether parsed JSON already is a `type_form`: it has no model and no time in it."""
    if type_form is datetime or _is_model(type_form):
        return False
    return all(map(_is_plain, get_args(type_form)))


def _as_sent(value: Any, _type: object = None) -> Any:
    return value


def _model_hook(cls: type[Model]) -> _Hook:
    """Compile one assignment for each field, as attrs and cattrs do, for a loop is much slower."""
    scope: dict[str, Any] = {"cls": cls, "new": object.__new__}

    def on_first_use(name: str, type_form: Any) -> None:
        # Deferred, so that a model can contain itself.
        def install(value: Any) -> Any:
            hook = scope[name] = _hook(type_form)
            return hook(value)

        scope[name] = install

    lines = [
        "def decode(json, _type=None):",
        "    if not isinstance(json, dict): return json",
        "    model = new(cls)",
        "    model._json = json",
    ]
    for field in fields_of(cls):
        value = f"json.get({field.wire!r})"
        if not _is_plain(field.type):
            on_first_use(f"decode_{field.name}", field.type)
            value = f"decode_{field.name}({value})"
        lines.append(f"    model.{field.name} = {value}")
    lines.append("    return model")
    exec(compile("\n".join(lines), f"<decode {cls.__name__}>", "exec"), scope)
    return cast(_Hook, scope["decode"])


def _list_hook(type_form: Any) -> _Hook:
    decode_item = _hook(get_args(type_form)[0])

    def decode(value: Any, _type: object = None) -> Any:
        return [decode_item(item) for item in value] if isinstance(value, list) else value

    return decode


def _map_hook(type_form: Any) -> _Hook:
    decode_item = _hook(get_args(type_form)[1])

    def decode(value: Any, _type: object = None) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: decode_item(item) for key, item in value.items()}

    return decode


def _union_hook(type_form: Any) -> _Hook:
    members = [member for member in get_args(type_form) if not _is_plain(member)]
    models = [member for member in members if _is_model(member)]
    hooks = [_hook(member) for member in members if member not in models]
    if models:
        hooks.append(_hook(models[0]) if len(models) == 1 else _choosing_hook(models))
    if len(hooks) == 1:
        return hooks[0]

    def decode(value: Any, _type: object = None) -> Any:
        # Each hook acts on one kind of JSON value, and hands the other kinds on.
        for hook in hooks:
            value = hook(value)
        return value

    return decode


def _choosing_hook(models: list[type[Model]]) -> _Hook:
    """Choose by the tag. Without a known one, the closest model still gives attribute access."""
    keys = {cls: {field.wire: field for field in fields_of(cls)} for cls in models}

    def closest(value: Any, _type: object = None) -> Any:
        if not isinstance(value, dict):
            return value
        return _hook(min(models, key=lambda cls: misfit(value, keys[cls])))(value)

    found = find_tag({cls: fields_of(cls) for cls in models})
    if found is None:
        return closest
    key = found[0].wire
    hooks = {tag: _hook(cls) for tag, cls in found[1].items()}
    families = [(tag[:-1], hook) for tag, hook in hooks.items() if str(tag).endswith("*")]
    otherwise = _hook(UnknownChunk) if issubclass(models[0], StreamEvent) else closest

    def decode(value: Any, _type: object = None) -> Any:
        try:
            hook = hooks[value[key]]
        except (KeyError, TypeError):
            tag = str(value.get(key)) if isinstance(value, dict) else ""
            hook = next((h for prefix, h in families if tag.startswith(prefix)), otherwise)
        return hook(value)

    return decode


# The last registration that accepts a type wins, so `_is_plain` keeps cattrs from ever coercing.
_converter = BaseConverter()
_converter.register_structure_hook_factory(_is_model, _model_hook)
_converter.register_structure_hook_factory(_is_a(list), _list_hook)
_converter.register_structure_hook_factory(_is_a(dict), _map_hook)
_converter.register_structure_hook_factory(is_union, _union_hook)
_converter.register_structure_hook_func(_is_plain, _as_sent)
_converter.register_structure_hook(datetime, parse_time)
# cattrs finds its hooks for these classes before it asks any predicate.
for _scalar in (str, int, float):
    _converter.register_structure_hook(_scalar, _as_sent)
