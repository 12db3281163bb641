"""What users read in the editor and the reference is complete, and its examples run."""

import ast
import functools
import inspect
import itertools
import re
import textwrap

import pytest

from nexus import NexusClient
from nexus._core.flow.steps import Sleep
from nexus_async import AsyncNexusClient
from tests.support.spec import DOCUMENT, METHODS, ROOT, SCHEMAS, snake

REFERENCE = {path.name: path.read_text("utf-8") for path in (ROOT / "docs/reference/api").iterdir()}
WAITERS = [
    f"{snake(waiter['resource'])}.{waiter['name']}"
    for item in DOCUMENT["paths"].values()
    for operation in item.values()
    for waiter in operation.get("x-waiters", ())
]
HAND_WRITTEN = ["chat.ask_many", "skills.run_task", "workflows.run"]
NAMES = [method.name for method in METHODS] + WAITERS + HAND_WRITTEN
CLIENTS = {"sync": NexusClient(api_key="key"), "async": AsyncNexusClient(api_key="key")}


def method_named(name, flavour="sync"):
    return functools.reduce(getattr, name.split("."), CLIENTS[flavour])


def example_of(name, flavour="sync"):
    found = re.search(r"```python\n(.*?) *```", method_named(name, flavour).__doc__, re.DOTALL)
    return found and textwrap.dedent(found[1])


EXAMPLES = [name for name in NAMES if example_of(name)]


def test_every_argument_has_an_entry_in_its_docstring(flavour):
    for name in NAMES:
        method = method_named(name, flavour)
        section = inspect.getdoc(method).partition("\nArgs:\n")[2].partition("\n\n")[0]
        entries = re.findall(r"^    (\w+): \S", section, re.MULTILINE)
        assert entries == list(inspect.signature(method).parameters), name


def test_the_manual_has_every_waiter_and_the_method_that_it_polls():
    page = (ROOT / "docs/reference/jobs.md").read_text("utf-8")
    polled = {n: re.search(r"Polls\s+`(\w+)`", method_named(n).__doc__)[1] for n in WAITERS}
    assert dict(re.findall(r"\| `(\w+\.wait\w*)` \| `(\w+)` \|", page)) == polled


def attribute_docstrings(package):
    """Each field of each class in a generated package, with the docstring that follows it."""
    for path in (ROOT / "nexus" / package).glob("_*.py"):
        classes = [n for n in ast.parse(path.read_bytes()).body if isinstance(n, ast.ClassDef)]
        for cls in classes:
            for node, following in itertools.pairwise([*cls.body, None]):
                if isinstance(node, ast.AnnAssign):
                    text = following.value.value if isinstance(following, ast.Expr) else ""
                    yield (cls.name, node.target.id), " ".join(text.split())


def test_every_parameter_field_has_a_docstring():
    docstrings = dict(attribute_docstrings("params"))
    assert len(docstrings) > 1000
    assert [field for field, text in docstrings.items() if not text] == []


def test_a_model_field_has_the_description_in_the_document():
    docstrings = dict(attribute_docstrings("models"))
    for (name, field), text in docstrings.items():
        declared = {snake(key): value for key, value in SCHEMAS[name]["properties"].items()}
        assert text == declared[field].get("description", ""), (name, field)
    assert "unpriced_generation_count" in docstrings["TracingSummary", "total_cost_usd"]


def test_the_reference_shows_the_fields_of_every_model():
    sections = re.findall(r"^### `(\w+)`\n(.*?)(?=^#|\Z)", "".join(REFERENCE.values()), re.M | re.S)
    shown = {(name, row) for name, text in sections for row in re.findall(r"\n\| `(\w+)`", text)}
    assert dict(attribute_docstrings("models")).keys() <= shown


def test_the_reference_explains_each_dict_type_that_it_names_as_an_annotation_and_no_other():
    text = "".join(REFERENCE.values())
    shown = set(re.findall(r"^### `(\w+Param)`", text, re.M))
    signatures = "".join(re.findall(r"```text\n(.*?)```", text, re.S))
    assert set(re.findall(r"\b[A-Z]\w+Param\b", signatures)) <= shown
    assert "CreateAgentBodyParam" not in shown


def test_every_link_of_the_reference_leads_to_a_heading_or_to_the_manual():
    headings = {
        page: re.findall(r"^#+ `(\w+)`$", text.lower(), re.MULTILINE)
        for page, text in REFERENCE.items()
    }
    for page, text in REFERENCE.items():
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?(\w*)\)", text):
            assert (ROOT / "docs/reference/api" / (target or page)).suffix == ".md", (page, target)
            assert (ROOT / "docs/reference/api" / (target or page)).exists(), (page, target)
            assert not anchor or headings[target or page].count(anchor) == 1, (page, anchor)


def test_the_reference_has_the_examples_of_the_docstrings():
    blocks = re.findall(r"```python\n(.*?)```", "".join(REFERENCE.values()), re.DOTALL)
    assert sorted(blocks) == sorted(map(example_of, EXAMPLES))
    assert len(blocks) >= 30


@pytest.fixture
def ids(server, tmp_path, monkeypatch):
    """The names that an example may use, each for something that exists on the server."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "handbook.md").write_text("Be kind.")
    with NexusClient(api_key=server.api_key, base_url=server.url) as client:
        agent = client.agents.create(first_name="A", last_name="B", role="C", prompt="Help.")
        document = client.documents.create_text(name="Refunds", content="A refund takes a week.")
        collection = client.skills.create_collection(name="help")
        execution = client.workflows.test_workflow(server.workflow(lambda given: given))
        session = client.chat.create_session(server.deployment_id)
        with client.chat.stream(server.deployment_id, token=session.token, content="Hi") as stream:
            list(stream)
    return {
        "agent_id": agent.id,
        "collection_id": collection.id,
        "conversation_id": session.chat_id,
        "deployment_id": server.deployment_id,
        "document_id": document.id,
        "token": session.token,
        "execution_id": execution.execution_id,
        "task_id": server.task(str),
        **dict.fromkeys(["server_id", "session_id"], "sample-id"),
    }


def test_every_example_runs(flavour, loop, server, ids, monkeypatch):
    monkeypatch.setattr("nexus._core.waiters.polling.Sleep", lambda _: Sleep(0.02))
    options = {"api_key": server.api_key, "base_url": server.url}

    def run(name, client):
        source = example_of(name, flavour)
        assert f"client.{name}(" in source
        code = compile(source, name, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        return eval(code, {"client": client, **ids})

    async def run_async():
        async with AsyncNexusClient(**options) as client:
            for name in EXAMPLES:
                await run(name, client)

    if flavour == "async":
        loop.call(run_async)
        return
    with NexusClient(**options) as client:
        for name in EXAMPLES:
            run(name, client)
