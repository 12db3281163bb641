"""Compares a payload with its route's shape, at every depth and in every item.

The payload is never changed. A report holds none of its values and none of the keys of its maps,
because both can be users' data.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any, Final

from nexus.contract._report import ContractIssue, ContractReport
from nexus.contract._shapes import (
    Array,
    Either,
    Enum,
    Kind,
    Map,
    Object,
    ResponseContract,
    Shape,
    Unchecked,
)

MAX_ISSUES: Final = 10

_NO_CONTRACT = (
    "the client has no response_contract; give it V1_RESPONSE_CONTRACT from nexus.contract.v1"
)
_KINDS: Mapping[type, Kind] = {
    type(None): Kind.NULL,
    bool: Kind.BOOLEAN,
    int: Kind.NUMBER,
    float: Kind.NUMBER,
    str: Kind.STRING,
    list: Kind.ARRAY,
    dict: Kind.OBJECT,
}


def check(
    contract: ResponseContract | None,
    method: str,
    path: str,
    payload: object,
    route: str | None,
    reason: str,
) -> ContractReport:
    """Check the payload of a request for `path`, unless there is a `reason` why it has none.

    Without `route`, that is found from the path.
    """
    if contract is None:
        return ContractReport("unchecked", route, method, path, _NO_CONTRACT)
    route = _route(contract, method, path, route)
    if reason:
        return ContractReport("unchecked", route, method, path, reason)
    shape = contract.routes.get(f"{method} {route}", Unchecked("the contract has no such route"))
    if isinstance(shape, Unchecked):
        return ContractReport("unchecked", route, method, path, shape.reason)
    findings = _Findings(contract.shapes)
    try:
        findings.compare(payload, shape, "")
    except RecursionError:
        return ContractReport("unchecked", route, method, path, "the response is nested too deeply")
    if not findings.count:
        return ContractReport("passed", route, method, path)
    issues = tuple(findings.issues)
    return ContractReport("mismatch", route, method, path, None, issues, findings.count)


def _route(contract: ResponseContract, method: str, path: str, known: str | None) -> str | None:
    if f"{method} {known}" in contract.routes:
        return known
    key = contract.match(method, path)
    return key and key.partition(" ")[2]


class _Findings:
    """The first issues of one comparison, and the count of all."""

    def __init__(self, shapes: Mapping[str, Shape]) -> None:
        self.shapes = shapes
        self.issues: list[ContractIssue] = []
        self.count = 0

    def add(self, at: str, message: str) -> None:
        self.count += 1
        if len(self.issues) < MAX_ISSUES:
            self.issues.append(ContractIssue(at.removeprefix("."), message))

    def compare(self, value: Any, shape: Shape, at: str) -> None:
        kind = _KINDS[type(value)]
        if shape is kind or shape is Kind.ANY:
            return
        options = list(self.options(shape))
        fitting = [option for option in options if _kind(option) in (kind, Kind.ANY)]
        if not fitting:
            self.add(at, f"expected {_describe(options)}, got {kind.value}")
            return
        match fitting[0] if len(fitting) == 1 else self.closest(value, fitting):
            case Enum(values) if value not in values:
                self.add(at, f"expected {_describe(fitting)}, got another value")
            case Array(item):
                for index, entry in enumerate(value):
                    self.compare(entry, item, f"{at}[{index}]")
            case Map(item):
                for entry in value.values():
                    self.compare(entry, item, f"{at}.*")
            case Object(required, optional):
                for name, field in (*required.items(), *optional.items()):
                    if name in value:
                        self.compare(value[name], field, f"{at}.{name}")
                    elif name in required:
                        self.add(f"{at}.{name}", "is missing")

    def options(self, shape: Shape) -> Iterator[Shape]:
        """What `shape` may be, with names looked up and unions opened."""
        if isinstance(shape, str):
            yield from self.options(self.shapes[shape])
        elif isinstance(shape, Either):
            for member in shape.members:
                yield from self.options(member)
        else:
            yield shape

    def closest(self, value: Any, options: list[Shape]) -> Shape:
        """The member of a union to compare `value` with.

        A member whose tag matches is preferred, and then the one with the fewest differences.
        """

        def distance(option: Shape) -> tuple[bool, int]:
            trial = _Findings(self.shapes)
            trial.compare(value, option, "")
            return _has_other_tag(value, option), trial.count

        return min(options, key=distance)


def _has_other_tag(value: Any, shape: Shape) -> bool:
    return isinstance(shape, Object) and any(
        isinstance(field, Enum) and len(field.values) == 1 and value.get(name) != field.values[0]
        for name, field in shape.required.items()
    )


def _kind(shape: Shape) -> Kind:
    match shape:
        case Kind():
            return shape
        case Enum(values):
            return _KINDS[type(values[0])]
    return Kind.ARRAY if isinstance(shape, Array) else Kind.OBJECT


def _describe(options: list[Shape]) -> str:
    words: list[str] = []
    for option in options:
        if isinstance(option, Enum):
            words += map(json.dumps, option.values)
        else:
            words.append(_kind(option).value)
    return " or ".join(dict.fromkeys(words))
