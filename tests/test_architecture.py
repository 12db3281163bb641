"""Imports run one way, the twins match, and every public name is declared and explained."""

import ast
import importlib
import inspect
from pathlib import Path

import pytest

import nexus
import nexus_async

ROOT = Path(__file__).parents[1]
FILES = sorted([*ROOT.glob("nexus/**/*.py"), *ROOT.glob("nexus_async/**/*.py")])

HTTP = ("requests", "urllib3", "aiohttp", "http.client", "socket")
SHELLS = ("nexus._client", "nexus._driver", "nexus._transport", "nexus.resources", "nexus.chat")
FORBIDDEN = {
    "nexus": ("nexus_async", "codegen", "tests"),
    "nexus_async": ("codegen", "tests", "nexus._client", "nexus._driver", "nexus._transport"),
    "nexus.errors": ("nexus._core", *SHELLS, *HTTP),
    "nexus._core": (*SHELLS, *HTTP, "asyncio"),
    "nexus.contract": (*SHELLS, *HTTP),
    "nexus.models": (*SHELLS, *HTTP, "nexus.params"),
    "nexus.params": (*SHELLS, *HTTP),
    "nexus._driver": ("nexus._client", "nexus.resources", "nexus.chat"),
    "nexus._transport": ("nexus._client", "nexus._driver", "nexus.resources", "nexus.chat"),
    "nexus.resources": ("nexus._client", *HTTP),
    "nexus._relay": ("flask", "werkzeug", "django", "nexus.flask", "nexus.django"),
    "nexus.cortex": (*SHELLS, *HTTP, "asyncio"),
    # The stand-ins share no code with the clients, so that one mistake cannot hide in both.
    "nexus.testing": ("nexus._core", "nexus.models", "nexus.contract", "nexus.cortex", *SHELLS),
}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def within(name, package):
    return f"{name}.".startswith(f"{package}.")


def imports_of(node):
    """What `node` imports when it runs: imports for type checkers alone do not count."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, "a relative import would slip past these rules"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    is_static = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_static else ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            yield from imports_of(child)


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    files = [path for path in FILES if within(module_name(path), package)]
    assert files
    assert [
        f"{module_name(path)} imports {name}"
        for path in files
        for name in imports_of(ast.parse(path.read_bytes()))
        if any(within(name, forbidden) for forbidden in FORBIDDEN[package])
    ] == []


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
    [path for path in FILES if "._" not in module_name(path) and "resources" not in path.parts],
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
