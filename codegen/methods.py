"""The methods of each resource: their arguments, their `Call`, and what to say about them.

A method is worked out once, here, for the sync class, the async class and the reference.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import Factory, define, evolve, frozen

from codegen import names
from codegen.annotations import Arguments, literal, result, result_imports
from codegen.api import (
    ANY,
    FILE,
    NULL,
    Api,
    Field,
    GenerationError,
    ListOf,
    Literals,
    MapOf,
    Object,
    Operation,
    Ref,
    Scalar,
    Type,
    mentions,
    union,
)

_DEADLINES = {30: None, 600: "LONG_RUNNING_TIMEOUT"}

# The descriptions of the keywords that the API does not have, and what is added to a file's.
_TOKEN = "The chat's token, from `chat.create_session`. It is sent in place of the API key."
_FILE = "Pass a path, bytes, an open binary file or a web framework's upload."
_FILES = (
    "Each is a path, an open binary file, a web framework's upload or a `(name, content)` pair."
)
_FILE_NAME = "The name to upload the file under. By default it is the file's own name"


@frozen
class Parameter:
    """A parameter of a method, as source."""

    name: str
    annotation: str
    default: str | None = None
    is_nullable: bool = False
    description: str = ""

    @property
    def documented(self) -> str:
        """The parameter as the reference shows it, with `None` only where that is sent as null."""
        shown = str(self).replace(" | Unset | None", " | None" if self.is_nullable else "")
        return shown.replace("UNSET", "...")

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}" + (f" = {self.default}" if self.default else "")


@define
class Method:
    """A method of a resource.

    Attributes:
        overloads: The keywords for each member of a union body.
        call: The keyword arguments of its `Call`, as source.
        driver: The driver's method that performs the call, or `run` for a waiter.
        returns: The result's annotation, with `{Async}` where the two clients differ.
        then: The driver's argument after the call or, for a waiter, its flow.
        poll: A waiter's `Poll`.
    """

    name: str
    official: str | None
    verb: str
    route: str
    summary: str
    warning: str | None
    example: str | None
    is_hand_written: bool = False
    notes: list[str] = Factory(list)
    positional: list[Parameter] = Factory(list)
    keywords: list[Parameter] = Factory(list)
    overloads: list[list[Parameter]] = Factory(list)
    call: dict[str, str] = Factory(dict)
    driver: str = "call"
    returns: str = "None"
    then: str | None = None
    poll: str | None = None
    imports: set[tuple[str, str]] = Factory(set)

    @property
    def parameters(self) -> list[Parameter]:
        """All its parameters, in order."""
        return self.positional + self.keywords

    @property
    def details(self) -> str:
        """The paragraph with its route and its notes."""
        return " ".join([f"`{self.verb} {self.route}`.", *self.notes])


def page_item(api: Api, operation: Operation) -> Type:
    """The type of what a paged operation lists."""
    items = operation.payload
    if key := operation.facts["x-paging"].get("items"):
        (page,) = api.objects(items)
        items = next(field.type for field in page.fields if field.wire == key)
    return next(member.item for member in api.members(items) if isinstance(member, ListOf))


def build(api: Api, operation: Operation, facts: Mapping[str, Any]) -> Method:
    """The method that `facts`, an entry of the operation's `x-methods`, describes."""
    return _Builder(api, operation, facts).build()


class _Builder:
    def __init__(self, api: Api, operation: Operation, facts: Mapping[str, Any]) -> None:
        self.api, self.operation, self.facts = api, operation, facts
        self.arguments = Arguments(api)
        self.method = Method(
            name=names.snake(facts["name"]),
            official=f"{facts['resource']}.{facts['name']}",
            verb=operation.verb,
            route=operation.route,
            summary=facts["summary"],
            warning=facts.get("warning"),
            example=facts.get("example"),
            is_hand_written=facts.get("handWritten", False),
        )

    def build(self) -> Method:
        method = self.method
        self.add_path()
        if self.operation.facts.get("security") == [{"chatSessionToken": []}]:
            method.keywords.append(Parameter("token", "str", description=_TOKEN))
            method.call["token"] = "token"
        self.add_query()
        if body := self.facts.get("body"):
            (self.add_form if self.operation.is_multipart else self.add_body)(body)
        self.add_result()
        self.add_deadline()
        self.add_repeatability()
        if self.facts.get("unpinned"):
            method.notes.append(
                f"Not yet in the pinned official package ({self.api.version}); "
                "it follows the vendor's repository."
            )
        taken = ["self", "encode", *(parameter.name for parameter in method.parameters)]
        names.distinct(taken, str(method.official))
        return method

    def keyword(self, field: Field) -> Parameter:
        self.method.imports |= self.arguments.imports(mentions(field.type))
        name, options = names.snake(field.wire), self.arguments.options(field.type)
        is_nullable = not {NULL, ANY}.isdisjoint(self.api.members(field.type))
        if name == "input" and MapOf(ANY) in self.api.members(field.type):
            options = ["object"]  # it may be the user's own pydantic model or dataclass
        if field.required:
            return Parameter(name, " | ".join(options), None, is_nullable, field.description)
        if options not in (["Any"], ["object"]):
            options = [*(option for option in options if option != "None"), "Unset", "None"]
        return Parameter(name, " | ".join(options), "UNSET", is_nullable, field.description)

    def described(self, parameters: tuple[Field, ...]) -> Iterator[Field]:
        """A route's parameters, with this method's own description where it has one."""
        own = self.facts.get("descriptions", {})
        return (
            evolve(each, description=own.get(each.wire, each.description)) for each in parameters
        )

    def add_path(self) -> None:
        fixed, values = self.facts.get("fixedPath", {}), {}
        for field in self.described(self.operation.path):
            name = names.snake(field.facts.get("x-argument", field.wire))
            values[name] = literal(fixed[field.wire]) if field.wire in fixed else name
            if field.wire not in fixed:
                annotation = self.keyword(field).annotation
                annotation = "str | UUID" if annotation == "str" else annotation
                parameter = Parameter(name, annotation, description=field.description)
                self.method.positional.append(parameter)
        if values:
            self.method.call["path"] = _dict(values)

    def add_query(self) -> None:
        values = {}
        for field in self.described(self.operation.query):
            if field.wire not in self.facts.get("query", ()):
                continue
            if flag := field.facts.get("x-flag"):
                keyword = self.keyword(evolve(field, wire=flag["argument"], type=Scalar("boolean")))
                sent = literal(flag["value"])
                values[field.wire] = f"flag({literal(keyword.name)}, {keyword.name}, {sent})"
            elif field.facts.get("explode") is False:
                keyword = self.keyword(field)
                values[field.wire] = f"comma_separated({literal(keyword.name)}, {keyword.name})"
            else:
                keyword = self.keyword(field)
                values[field.wire] = keyword.name
            self.method.keywords.append(keyword)
        if values:
            self.method.call["query"] = _dict(values)

    def add_body(self, body: str) -> None:
        method, members = self.method, self.api.objects(Ref(body))
        if not members:
            raise GenerationError(f"The body of {method.official} has no fields to be keywords.")
        if len(members) > 1:
            method.overloads = [[*method.keywords, *map(self.keyword, m.fields)] for m in members]
        fields = list(_merged(members))
        keywords = [self.keyword(field) for field in fields]
        method.keywords += keywords
        method.imports |= self.arguments.imports([body])
        values = _dict({names.snake(field.wire): _value(field) for field in fields})
        method.call["body"] = f"encode({names.param(body)}, {values})"
        if nullable := [f"`{keyword.name}`" for keyword in keywords if keyword.is_nullable]:
            method.notes.append(f"`None` is sent as null for {', '.join(nullable)}.")

    def add_form(self, body: str) -> None:
        (form,) = self.api.objects(Ref(body))
        values = {}
        for field in form.fields:
            keyword = self.keyword(field)
            keywords, values[field.wire] = [keyword], keyword.name
            if field.type == FILE:
                needs_name = field.facts.get("x-file-name-required")
                fallback = None if needs_name else field.facts.get("x-file-name", "file")
                keywords = [_with_advice(keyword, _FILE), _file_name(fallback)]
                name = keyword.name
                unless = (
                    "" if field.required else f"None if {name} is UNSET or {name} is None else "
                )
                values[field.wire] = f"{unless}Upload({name}, file_name, {literal(fallback)})"
            elif field.type == ListOf(FILE):
                annotation = "Iterable[FileInput | tuple[str, FileInput]]"
                keywords = [_with_advice(evolve(keyword, annotation=annotation), _FILES)]
                values[field.wire] = f"uploads_of({keyword.name})"
            self.method.keywords += keywords
        self.method.call["form"] = _dict(values)

    def add_result(self) -> None:
        method, operation = self.method, self.operation
        decoded, paging = operation.payload, operation.facts.get("x-paging")
        method.returns = result(decoded)
        if operation.response_kind == "text":
            method.call["text"] = "True"
            return
        if operation.response_kind == "events":
            method.driver, method.returns = "events", f"{{Async}}EventStream[{result(decoded)}]"
        elif paging and "items" in paging:
            method.driver, method.then = "paged", _style(paging)
            method.notes.append(_iteration_note(paging))
        elif paging:
            decoded = page_item(self.api, operation)
            method.driver, method.returns = "page", f"{{Async}}Page[{result(decoded)}]"
            method.notes.append("Iterating the result yields the items of every page.")
        method.call["result"] = result(decoded)
        method.imports |= result_imports(self.api, mentions(decoded))

    def add_deadline(self) -> None:
        default_seconds = 600 if self.operation.is_multipart else 30
        deadline = self.operation.facts.get("x-deadline", {"seconds": default_seconds})
        seconds = deadline["seconds"]
        if "plusParameter" in deadline:
            name, default = names.snake(deadline["plusParameter"]), deadline["parameterDefault"]
            held = f"{name} if isinstance({name}, int | float) else {default}"
            self.method.call["timeout"] = f"({held}) + {seconds}"
            self.method.notes.append(f"Deadline: `{name}` (default {default}) plus {seconds} s.")
        elif source := _DEADLINES.get(seconds, literal(seconds)):
            self.method.call["timeout"] = source
            self.method.notes.append(f"Deadline: {seconds} s.")

    def add_repeatability(self) -> None:
        method, by_verb = self.method, self.method.verb in ("GET", "PUT")
        is_repeatable = self.operation.facts.get("x-repeatable", by_verb)
        if is_repeatable and method.verb == "DELETE":
            raise GenerationError(f"{method.official} is a DELETE, which is never safe to repeat.")
        if is_repeatable != by_verb:
            method.call["repeatable"] = literal(is_repeatable)
        if not is_repeatable:
            method.notes.append("Not retried if the server may already have acted on it.")
        elif not by_verb:
            method.notes.append("Safe to repeat, so it is retried like a GET.")


def _value(field: Field) -> str:
    """What is sent for a field of a body, as source."""
    name = names.snake(field.wire)
    if "default" not in field.facts:
        return name
    return f"{literal(field.facts['default'])} if {name} is UNSET else {name}"


def _with_advice(keyword: Parameter, advice: str) -> Parameter:
    """`keyword` with one more sentence. A missing description stays missing, to be reported."""
    return evolve(keyword, description=keyword.description and f"{keyword.description} {advice}")


def _file_name(fallback: str | None) -> Parameter:
    ending = f", or `{fallback}` if it has none." if fallback else "; a file with none is refused."
    return Parameter("file_name", "str | Unset | None", "UNSET", description=_FILE_NAME + ending)


def _merged(members: list[Object]) -> Iterator[Field]:
    """The fields of all `members`; one is required only if each member requires it."""
    by_wire: dict[str, list[tuple[Object, Field]]] = {}
    for member in members:
        for field in member.fields:
            by_wire.setdefault(field.wire, []).append((member, field))
    for found in by_wire.values():
        owners, same = zip(*found, strict=True)
        texts = [*dict.fromkeys(field.description for field in same)]
        if len(owners) < len(members) and all(texts):
            texts.append(f"Only with {' or '.join(map(_tag_of, owners))}.")
        yield evolve(
            same[0],
            type=union(field.type for field in same),
            required=sum(field.required for field in same) == len(members),
            description=" ".join(texts).strip(),
        )


def _tag_of(member: Object) -> str:
    """The keyword that selects one member of a union body, as Markdown."""
    for field in member.fields:
        if isinstance(field.type, Literals) and len(field.type.values) == 1:
            return f"`{names.snake(field.wire)}={literal(field.type.values[0])}`"
    raise GenerationError(f"No field tells {member.name} from the other members of its union.")


def _iteration_note(paging: Mapping[str, str]) -> str:
    items = f"`{names.snake(paging['items'])}`"
    if paging["style"] == "backwards":
        return (
            f"Iterating the result loads every older page, then yields all {items}, oldest first."
        )
    return f"Iterating the result yields the {items} of this page and of every later one."


def _style(paging: Mapping[str, str]) -> str:
    items = f"items={literal(paging['items'])}"
    if paging["style"] == "backwards":
        cursor = f", cursor={literal(paging['next'])}" if "next" in paging else ""
        return f"Backwards({items}, parameter={literal(paging['parameter'])}{cursor})"
    if paging["style"] == "cursor":
        cursor, parameter = literal(paging["next"]), literal(paging["parameter"])
        return f"ByCursor({items}, cursor={cursor}, parameter={parameter})"
    if paging["parameter"] != paging["style"] or paging.get("total", "total") != "total":
        raise GenerationError(f"`nexus._core.paging.styles` cannot follow {dict(paging)}.")
    return f"ByNumber({items})" if paging["style"] == "page" else f"ByOffset({items})"


def _dict(values: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{literal(key)}: {value}" for key, value in values.items()) + "}"
