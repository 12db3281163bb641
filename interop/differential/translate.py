"""An official call in Python, by the rules of docs/typescript.md and without the spec."""

import functools
import keyword
import re

from interop.differential.official import METHODS, as_json


def snake(name):
    name = name.replace("WhatsApp", "Whatsapp").replace("SharePoint", "Sharepoint")
    name = re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
    return f"{name}_" if keyword.iskeyword(name) else name


def python_value(sample):
    if isinstance(sample, list):
        return [python_value(item) for item in sample]
    if not isinstance(sample, dict):
        return sample
    if "$file" in sample:
        return sample["$file"].encode()
    if "$object" in sample:
        return {snake(key): python_value(item) for key, item in sample["$object"].items()}
    return {key: python_value(item) for key, item in sample.items()}


def python_arguments(name, arguments, segments):
    """An argument among the path's `segments` is positional. All else is passed by keyword."""
    positional, keywords = [], {}
    for parameter, sample in arguments.items():
        value = python_value(sample)
        if str(value) in segments:
            positional.append(value)
        elif parameter == "files":
            keywords["files"] = [_attachment(**each) for each in value]
        elif isinstance(sample, dict) and "$object" in sample and not _is_field(name, parameter):
            keywords |= value
        else:
            keywords[snake(parameter)] = value

    if name == "chat.streamRaw":
        return [*positional, as_json(arguments["body"])], {"token": keywords["token"]}
    if ".waitFor" in name:
        keywords = dict(_in_seconds(*item) for item in keywords.items())
    return positional, keywords


def _is_field(name, parameter):
    return (name, parameter) == ("skills.updateExternalToolAuth", "auth")


def _attachment(file, file_name=None):
    return (file_name, file) if file_name else file


def _in_seconds(key, value):
    return (key.removesuffix("_ms"), value / 1000) if key.endswith("_ms") else (key, value)


def call(client, name, arguments, segments):
    """Make the official call on our client. A stream is read to its end."""
    positional, keywords = python_arguments(name, arguments, segments)
    method = functools.reduce(getattr, map(snake, name.split(".")), client)
    result = method(*positional, **keywords)
    if METHODS[name]["kind"] not in ("stream", "raw"):
        return result
    with result:
        return list(result)
