"""Builds typed messages from frames. This never fails, whatever a frame contains."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping
from typing import Any, cast, get_args

from attrs import fields

from nexus._core.output import OutputError
from nexus.cortex._config.config import CliConfig
from nexus.cortex._config.output import json_answer
from nexus.cortex._messages import ContentBlock, Message, UnknownBlock, UnknownMessage, flatten

_BLOCKS = {fields(kind).type.default: kind for kind in get_args(ContentBlock)}
_MESSAGES = {fields(kind).type.default: kind for kind in get_args(Message)}


def parse_message(frame: dict[str, Any], config: CliConfig) -> Message:
    values = flatten(frame)
    private: dict[str, Any] = {"frame": frame, "masker": config.masker}
    match values.get("type"):
        case "assistant" | "user" if isinstance(content := values.get("content"), list):
            values = values | {"content": [_parse_block(block, config) for block in content]}
        case "result" if config.output is not None:
            if not values["is_error"]:
                with contextlib.suppress(OutputError):  # Reading `output` reports it.
                    values = values | {"structured_output": json_answer(frame)}
            # Validation may run the user's code, so it waits until `output` is read.
            private["validate"] = functools.cache(functools.partial(config.output.read, frame))
    return cast(Message, _build(_MESSAGES, UnknownMessage, values, private))


def _parse_block(block: object, config: CliConfig) -> object:
    if not isinstance(block, dict):
        return block
    return _build(_BLOCKS, UnknownBlock, block, {"frame": block, "masker": config.masker})


def _build(
    kinds: Mapping[str, Any], unknown: Any, values: dict[str, Any], arguments: dict[str, Any]
) -> object:
    """An object of the kind that `values` names. Its public fields are added to `arguments`."""
    tag = values.get("type")
    kind = kinds.get(tag, unknown) if isinstance(tag, str) else unknown
    for name in _public_names(kind):
        arguments[name] = values.get(name)
    return kind(**arguments)


@functools.cache
def _public_names(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if not each.name.startswith("_")]
