"""The official SDK, run by Node: its methods, samples of their types, and a way to call them."""

import json
import subprocess
from pathlib import Path

HERE = Path(__file__).parent

_described = json.loads(subprocess.check_output(["node", HERE / "cases.js"]))
ROUTES = _described["routes"]
METHODS = {method["name"]: method for method in _described["methods"]}
# Deprecated, and always a 404: the server has no such route.
del METHODS["deployments.duplicate"]


def start_caller():
    pipe = subprocess.PIPE
    return subprocess.Popen(["node", HERE / "caller.js"], stdin=pipe, stdout=pipe, encoding="utf-8")


def call(caller, options, name, arguments):
    """Call a method, and return its `result` and its contract `reports`."""
    parameters = METHODS[name]["parameters"]
    order = {"options": options, "name": name, "parameters": parameters, "arguments": arguments}
    print(json.dumps(order), file=caller.stdin, flush=True)
    outcome = json.loads(caller.stdout.readline())
    assert "error" not in outcome, f"The official {name} failed: {outcome['error']}"
    return outcome


def sample(name, style):
    """A method's arguments in one style."""
    return next(each["arguments"] for each in METHODS[name]["calls"] if each["style"] == style)


def as_json(value):
    """A sample as it is on the wire."""
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.get("$object", value).items()}
    return value
