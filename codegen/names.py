"""Every naming rule. Python names come from wire names, and are never converted back."""

import keyword
import re

from codegen.api import GenerationError

_ONE_WORD = {"WhatsApp": "Whatsapp", "SharePoint": "Sharepoint", "OAuth": "Oauth"}
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake(name: str) -> str:
    """The Python name of a field, parameter, method or accessor: `whatsAppId` is `whatsapp_id`."""
    words = name[:1].upper() + name[1:]
    for spelled, joined in _ONE_WORD.items():
        words = words.replace(spelled, joined)
    python = re.sub(r"[-.]", "_", _WORD_START.sub("_", words)).lower().lstrip("_")
    if not python.isidentifier():
        raise GenerationError(f"No Python name for {name!r}.")
    return python + "_" if keyword.iskeyword(python) else python


def accessor(tag: str) -> str:
    """The attributes that lead from a client to a resource: `agents.versions`."""
    return ".".join(map(snake, tag.split(".")))


def resource_module(tag: str) -> str:
    """The module of a resource, in either `resources` package."""
    return accessor(tag).replace(".", "_")


def group_module(group: str) -> str:
    """The module of a group's types, in `nexus.models` and in `nexus.params`."""
    return "_" + snake(group)


def param(schema: str) -> str:
    """The name of a schema as an argument."""
    return schema + "Param"


def distinct(names: list[str], owner: str) -> None:
    """Refuse two things of one `owner` that got the same Python name."""
    repeated = sorted({name for name in names if names.count(name) > 1})
    if repeated:
        raise GenerationError(f"{owner} has more than one {', '.join(repeated)}.")
