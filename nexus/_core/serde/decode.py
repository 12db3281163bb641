"""JSON to models, through cattrs.

cattrs finds, builds and caches a hook for each type. The hooks are ours, because decoding must
never raise or coerce: a value that does not have the declared shape is returned as it came. `None`
is such a value, so an optional type costs nothing extra.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, cast, get_args, get_origin

from cattrs import BaseConverter

from nexus._core.serde.fields import ModelBase, fields_of, find_tag, is_model, is_union, misfit
from nexus._core.times import is_time, parse_time

Decoder: TypeAlias = Callable[..., Any]
"""A cattrs hook whose second argument, the type, may be left out."""


def decoder(type_form: Any) -> Decoder:
    """The function that turns parsed JSON into a `type_form`."""
    return _converter.get_structure_hook(type_form)


def _is_a(container: type) -> Callable[[Any], bool]:
    return lambda type_form: get_origin(type_form) is container


def _is_plain(type_form: Any) -> bool:
    """Whether parsed JSON already is a `type_form`: it has no model and no time in it."""
    if is_time(type_form) or is_model(type_form):
        return False
    return all(map(_is_plain, get_args(type_form)))


def _as_sent(value: Any, _type: object = None) -> Any:
    return value


def _model_decoder(cls: type[ModelBase]) -> Decoder:
    """Compile one assignment for each field, as attrs does, because a loop is much slower."""
    scope: dict[str, Any] = {"cls": cls, "new": object.__new__}

    def on_first_use(name: str, type_form: Any) -> None:
        # Deferred, so that a model can contain itself.
        def install(value: Any) -> Any:
            decode_one = scope[name] = decoder(type_form)
            return decode_one(value)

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
    return cast(Decoder, scope["decode"])


def _list_decoder(type_form: Any) -> Decoder:
    decode_item = decoder(get_args(type_form)[0])

    def decode(value: Any, _type: object = None) -> Any:
        return [decode_item(item) for item in value] if isinstance(value, list) else value

    return decode


def _map_decoder(type_form: Any) -> Decoder:
    decode_item = decoder(get_args(type_form)[1])

    def decode(value: Any, _type: object = None) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: decode_item(item) for key, item in value.items()}

    return decode


def _union_decoder(type_form: Any) -> Decoder:
    members = [member for member in get_args(type_form) if not _is_plain(member)]
    models = [member for member in members if is_model(member)]
    decoders = [decoder(member) for member in members if member not in models]
    if models:
        decoders.append(decoder(models[0]) if len(models) == 1 else _member_decoder(models))
    if len(decoders) == 1:
        return decoders[0]

    def decode(value: Any, _type: object = None) -> Any:
        # Each decoder acts on one kind of JSON value, and leaves the other kinds as they are.
        for decode_one in decoders:
            value = decode_one(value)
        return value

    return decode


def _member_decoder(models: list[type[ModelBase]]) -> Decoder:
    """Choose by the tag. Without a known one, the closest model still gives attribute access."""
    keys = {cls: {field.wire: field for field in fields_of(cls)} for cls in models}

    def closest(value: Any, _type: object = None) -> Any:
        if not isinstance(value, dict):
            return value
        return decoder(min(models, key=lambda cls: misfit(value, keys[cls])))(value)

    found = find_tag({cls: fields_of(cls) for cls in models})
    if found is None:
        return closest
    key = found[0].wire
    decoders = {tag: decoder(cls) for tag, cls in found[1].items()}
    families = [
        (tag[:-1], decode_one) for tag, decode_one in decoders.items() if str(tag).endswith("*")
    ]
    unknown = next(filter(None, (cls._class_for_unknown_tag() for cls in models)), None)
    otherwise = decoder(unknown) if unknown else closest

    def decode(value: Any, _type: object = None) -> Any:
        try:
            decode_one = decoders[value[key]]
        except (KeyError, TypeError):
            tag = str(value.get(key)) if isinstance(value, dict) else ""
            decode_one = next((one for start, one in families if tag.startswith(start)), otherwise)
        return decode_one(value)

    return decode


# The last registration that accepts a type wins, so `_is_plain` keeps cattrs from ever coercing.
_converter = BaseConverter()
_converter.register_structure_hook_factory(is_model, _model_decoder)
_converter.register_structure_hook_factory(_is_a(list), _list_decoder)
_converter.register_structure_hook_factory(_is_a(dict), _map_decoder)
_converter.register_structure_hook_factory(is_union, _union_decoder)
_converter.register_structure_hook_func(_is_plain, _as_sent)
_converter.register_structure_hook_func(is_time, parse_time)
# cattrs finds its own hooks for these classes before it asks any predicate.
for _scalar in (str, int, float):
    _converter.register_structure_hook(_scalar, _as_sent)
