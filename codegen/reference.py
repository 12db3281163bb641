"""The pages of the reference: where each type is shown, and the links that lead to it."""

from __future__ import annotations

import re
from collections import defaultdict

from codegen.api import Api
from codegen.definitions import Definition, Module
from codegen.methods import Method
from codegen.resources import Resource

COMMON_PAGE = "common-types"

_LITERAL = re.compile(r'Literal\[((?:"[^"]*"|[^\]"])*)\]')
_VALUE = re.compile(r'"[^"]*"|[^,\s]+')
_VALUE_OR_NAME = re.compile(r'"[^"]*"|\b[A-Z]\w+')


class Reference:
    """Puts each type on the page of its group's resource.

    A group with no resource goes to the page of the only resource that uses it, if there is just
    one, and otherwise to the common page. A dict type that only lists a method's arguments is left
    out, because the method's entry has them.

    Attributes:
        types: The types on each page, in alphabetical order.
    """

    def __init__(self, api: Api, resources: list[Resource], modules: list[Module]) -> None:
        users: dict[str, set[str]] = defaultdict(set)
        for resource in resources:
            for name in api.reachable(resource.schemas):
                users[api.schemas[name].group].add(resource.module)
        pages = {group: min(found) for group, found in users.items() if len(found) == 1}
        pages |= {resource.group: resource.module for resource in resources}

        definitions = {each.name: each for module in modules for each in module.definitions}
        mentioned = _mentioned(resources, definitions)
        self._pages = {
            each.name: pages.get(module.group, COMMON_PAGE)
            for module in modules
            for each in module.definitions
            if each.name in mentioned or not each.name.endswith("Param")
        }
        self.types: dict[str, list[Definition]] = defaultdict(list)
        for name, page in sorted(self._pages.items()):
            self.types[page].append(definitions[name])

    def annotation(self, source: str, page: str) -> str:
        """An annotation as Markdown on `page`, with a link for each type that it names."""

        def marked(match: re.Match[str]) -> str:
            word = match[0]
            return f"`{word}`" if word.startswith('"') else self._link(word, page)

        choices = _LITERAL.sub(lambda match: " | ".join(_VALUE.findall(match[1])), source)
        return _VALUE_OR_NAME.sub(marked, choices)

    def links(self, method: Method, page: str) -> list[str]:
        """A link for each type in the signature of `method`."""
        names = dict.fromkeys(_signature_words(method))
        return [self._link(name, page) for name in names if name in self._pages]

    def _link(self, name: str, page: str) -> str:
        if name not in self._pages:
            return name
        file = "" if self._pages[name] == page else f"{self._pages[name]}.md"
        return f"[{name}]({file}#{name.lower()})"


def _signature_words(method: Method) -> list[str]:
    source = " ".join([method.returns, *(each.annotation for each in method.parameters)])
    return _VALUE_OR_NAME.findall(source)


def _mentioned(resources: list[Resource], definitions: dict[str, Definition]) -> set[str]:
    """The types that a reader can reach from the methods' signatures."""
    methods = [method for resource in resources for method in resource.methods]
    pending = [word for method in methods for word in _signature_words(method)]
    found = set()
    while pending:
        if (name := pending.pop()) in definitions and name not in found:
            found.add(name)
            parts = [each.annotation for each in definitions[name].attributes]
            pending += _VALUE_OR_NAME.findall(definitions[name].value or " ".join(parts))
    return found
