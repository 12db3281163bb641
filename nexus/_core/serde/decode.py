"""JSON to models.

Decoding never raises and never coerces: a value that does not have the declared shape is returned
as it came. `None` is such a value, so an optional type costs nothing extra. Each type's decoder is
built once, on first use.
"""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeAlias, cast, get_args, get_origin

from nexus._core.serde.fields import ModelBase, fields_of, is_model
from nexus._core.serde.unions import find_tag, is_union, misfit
from nexus._core.times import parse_time

Decoder: TypeAlias = Callable[[Any], Any]


_decoders: dict[Any, Decoder] = {}


def decoder(type_form: Any) -> Decoder:
    """The function that turns parsed JSON into a `type_form`."""
    try:
        return _decoders[type_form]
    except KeyError:
        return _decoders.setdefault(type_form, _new_decoder(type_form))


def _new_decoder(type_form: Any) -> Decoder:
    if _is_plain(type_form):
        return _as_sent
    if type_form is datetime:
        return parse_time
    if is_model(type_form):
        return _model_decoder(type_form)
    if is_union(type_form):
        return _union_decoder(type_form)
    return {list: _list_decoder, dict: _map_decoder}[get_origin(type_form)](type_form)


def _is_plain(type_form: Any) -> bool:
    """Whether parsed JSON already is a `type_form`: it has no model and no time in it."""
    if type_form is datetime or is_model(type_form):
        return False
    return all(map(_is_plain, get_args(type_form)))


def _as_sent(value: Any) -> Any:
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
        "def decode(json):",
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

    def decode(value: Any) -> Any:
        return [decode_item(item) for item in value] if isinstance(value, list) else value

    return decode


def _map_decoder(type_form: Any) -> Decoder:
    decode_item = decoder(get_args(type_form)[1])

    def decode(value: Any) -> Any:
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

    def decode(value: Any) -> Any:
        # Each decoder acts on one kind of JSON value, and leaves the other kinds as they are.
        for decode_one in decoders:
            value = decode_one(value)
        return value

    return decode


def _member_decoder(models: list[type[ModelBase]]) -> Decoder:
    """Choose by the tag. Without a known one, the closest model still gives attribute access."""
    keys = {cls: {field.wire: field for field in fields_of(cls)} for cls in models}

    def closest(value: Any) -> Any:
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

    def decode(value: Any) -> Any:
        try:
            decode_one = decoders[value[key]]
        except (KeyError, TypeError):
            tag = str(value.get(key)) if isinstance(value, dict) else ""
            decode_one = next((one for start, one in families if tag.startswith(start)), otherwise)
        return decode_one(value)

    return decode
