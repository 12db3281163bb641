"""The tree of resources, each with its methods in the official order and then its waiters."""

from __future__ import annotations

from attrs import Factory, define

from codegen import methods, names, waiters
from codegen.api import Api, mentions
from codegen.methods import Method

_BASES = {"skills": "TaskRunner", "workflows": "WorkflowRunner"}


@define
class Resource:
    """An accessor of the clients, and the class behind it. `schemas` are those it returns."""

    accessor: str
    class_name: str
    module: str
    group: str
    description: str
    schemas: set[str] = Factory(set)
    methods: list[Method] = Factory(list)
    children: list[Resource] = Factory(list)

    @property
    def attribute(self) -> str:
        """Its name on its parent."""
        return self.accessor.rpartition(".")[2]

    @property
    def base(self) -> str | None:
        """The hand-written class in `_jobs/<module>.py` that it inherits methods from, if any."""
        return _BASES.get(self.accessor)

    @property
    def is_nested(self) -> bool:
        """Whether its parent is another resource, and not the client."""
        return "." in self.accessor

    @property
    def generated(self) -> list[Method]:
        """The methods that no hand-written subclass adds."""
        return [method for method in self.methods if not method.is_hand_written]


def build(api: Api) -> list[Resource]:
    """Every resource, nested ones included, by accessor."""
    resources = {
        tag["name"]: Resource(
            accessor=names.accessor(tag["name"]),
            class_name=tag["x-class"],
            module=names.resource_module(tag["name"]),
            group=tag["x-group"],
            description=tag["description"],
        )
        for tag in api.tags
    }
    built = {
        (facts["resource"], facts["name"]): methods.build(api, operation, facts)
        for operation in api.operations
        for facts in operation.facts["x-methods"]
    }
    for tag in api.tags:
        name, order = tag["name"], tag["x-order"]
        own = sorted((method for owner, method in built if owner == name), key=order.index)
        resources[name].methods = [built[name, method] for method in own]
        if parent := name.rpartition(".")[0]:
            resources[parent].children.append(resources[name])
    for operation in api.operations:
        for facts in operation.facts["x-methods"]:
            resources[facts["resource"]].schemas.update(mentions(operation.payload))
        for facts in operation.facts.get("x-waiters", ()):
            polled = built[facts["resource"], facts["polls"]]
            resources[facts["resource"]].methods.append(waiters.build(api, polled, facts))
    for resource in resources.values():
        members = [m.name for m in resource.methods] + [c.attribute for c in resource.children]
        names.distinct(members, resource.accessor)
    return sorted(resources.values(), key=lambda resource: resource.accessor)
