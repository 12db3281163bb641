"""The two clients match, and every public name is declared and explained."""

import ast
import importlib
import inspect
from pathlib import Path

import pytest

import nexus
import nexus_async

ROOT = Path(__file__).parents[1]
FILES = sorted([*ROOT.glob("nexus/**/*.py"), *ROOT.glob("nexus_async/**/*.py")])
# Generated code has its own checks, and only Django imports its app's modules.
_SPECIAL = {"resources", "apps.py", "models.py", "migrations"}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def public_members(cls):
    return {name: value for name, value in inspect.getmembers(cls) if not name.startswith("_")}


@pytest.mark.parametrize("name", nexus_async.__all__)
def test_each_async_name_has_the_members_and_arguments_of_its_twin(name):
    def surface(value):
        if inspect.isclass(value):
            return {key: surface(member) for key, member in public_members(value).items()}
        return list(inspect.signature(value).parameters) if inspect.isfunction(value) else None

    assert surface(getattr(nexus_async, name)) == surface(
        getattr(nexus, name.removeprefix("Async"))
    )


@pytest.mark.parametrize(
    "path",
    [path for path in FILES if "._" not in module_name(path) and not _SPECIAL & set(path.parts)],
    ids=module_name,
)
def test_public_names_are_declared_and_documented(path):
    module = importlib.import_module(module_name(path))
    defined = {
        node.name
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.name.startswith("_")
    }
    assert module.__doc__
    assert defined <= set(module.__all__)

    exported = {name: getattr(module, name) for name in module.__all__}
    for name, value in list(exported.items()):
        if inspect.isclass(value):
            exported |= {f"{name}.{key}": member for key, member in public_members(value).items()}
    assert [
        name
        for name, value in exported.items()
        if inspect.isclass(value) or inspect.isfunction(value) or isinstance(value, property)
        if not value.__doc__
    ] == []
