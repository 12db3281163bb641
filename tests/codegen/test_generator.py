"""The generator writes all that the document says, or fails and says why."""

import ast
import copy

import pytest

from codegen import samples
from codegen.api import GenerationError
from codegen.docstrings import docstring
from codegen.names import snake
from codegen.render import MARK, render
from codegen.write import write
from nexus import models, params
from tests.support.spec import DOCUMENT, SCHEMAS


def references(node):
    if isinstance(node, dict):
        yield from [node["$ref"].rpartition("/")[2]] if "$ref" in node else ()
        node = list(node.values())
    for item in node if isinstance(node, list) else ():
        yield from references(item)


@pytest.fixture
def document(monkeypatch):
    """The part of the real document that `folders` and the hand-written code need."""
    monkeypatch.setattr(samples, "_FIELDS", {})  # they are for the types of other resources
    paths = {path: item for path, item in DOCUMENT["paths"].items() if path.startswith("/folders")}
    pending = [*references(paths), "PaginationMeta"]
    pending += ["AnalyticsQueryResult", "AnalyticsStructuredQueryResult"]
    schemas = {}
    for name in pending:
        if name not in schemas:
            schemas[name] = SCHEMAS[name]
            pending += references(SCHEMAS[name])
    tags = [tag for tag in DOCUMENT["tags"] if tag["name"] == "folders"]
    components = DOCUMENT["components"] | {"schemas": schemas}
    return copy.deepcopy(DOCUMENT | {"paths": paths, "tags": tags, "components": components})


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ({"$ref": "#/components/schemas/Nowhere"}, "AgentFolder"),
        ({"type": "array"}, "AgentFolder"),
        ({"type": "string", "enum": ["a", 1]}, "AgentFolder"),
        ({"type": "no-such-type"}, "Failed to parse"),
        ({"type": "object", "properties": {"inner": {}}}, "No Python type for 'extra'"),
        ({"type": "string", "format": "date"}, "No Python type for 'extra'"),
    ],
)
def test_a_schema_that_cannot_be_read_fails_the_run(document, field, complaint):
    document["components"]["schemas"]["AgentFolder"]["properties"]["extra"] = field
    with pytest.raises(GenerationError, match=complaint):
        render(document)


def test_a_response_that_the_parser_would_skip_fails_the_run(document):
    document["paths"]["/folders"]["get"]["responses"]["200"]["content"] = {"application/zip": {}}
    with pytest.raises(GenerationError, match="GET /folders"):
        render(document)


@pytest.mark.parametrize("wire", ["ParentId", "toDict"])
def test_a_name_that_is_taken_fails_the_run(document, wire):
    document["components"]["schemas"]["AgentFolder"]["properties"][wire] = {}
    with pytest.raises(GenerationError, match=f"AgentFolder has more than one {snake(wire)}"):
        render(document)


def test_groups_that_would_import_each_other_fail_the_run(document):
    meta = document["components"]["schemas"]["PaginationMeta"]
    meta["properties"]["folder"] = {"$ref": "#/components/schemas/AgentFolder"}
    folder = document["components"]["schemas"]["AgentFolder"]
    folder["properties"]["meta"] = {"$ref": "#/components/schemas/PaginationMeta"}
    with pytest.raises(GenerationError, match="import each other"):
        render(document)


def test_paging_that_the_client_could_not_follow_fails_the_run(document):
    paging = {"style": "offset", "parameter": "skip", "items": "folders", "total": "total"}
    document["paths"]["/folders"]["get"]["x-paging"] = paging
    with pytest.raises(GenerationError, match="cannot follow"):
        render(document)


@pytest.mark.parametrize(("verb", "repeatable"), [("post", True), ("get", False)])
def test_a_route_that_differs_from_its_verb_says_so_in_its_call(document, verb, repeatable):
    assert "repeatable=" not in render(document)["nexus/resources/folders.py"]
    document["paths"]["/folders"][verb]["x-repeatable"] = repeatable
    assert render(document)["nexus/resources/folders.py"].count(f"repeatable={repeatable}") == 1


def test_a_repeatable_delete_fails_the_run(document):
    document["paths"]["/folders/{folderId}"]["delete"]["x-repeatable"] = True
    with pytest.raises(GenerationError, match="never safe to repeat"):
        render(document)


def test_every_argument_without_a_description_is_listed_and_fails_the_run(document):
    del document["components"]["schemas"]["CreateFolderBody"]["properties"]["name"]["description"]
    del document["paths"]["/folders/{folderId}"]["delete"]["parameters"][0]["description"]
    with pytest.raises(GenerationError) as raised:
        render(document)
    assert str(raised.value).splitlines()[1:] == [
        "folders.create(name)",
        "folders.delete(folder_id)",
        "CreateFolderBodyParam.name",
    ]


@pytest.mark.parametrize("text", ['Ends in a "quote"', 'Has """ inside.', r"C:\new", '""""'])
def test_any_text_survives_as_a_docstring(text):
    assert ast.literal_eval(docstring([text], 4)) == text


def test_a_type_that_no_route_mentions_is_importable_in_its_role():
    roles = {name: schema["x-role"] for name, schema in SCHEMAS.items() if "x-role" in schema}
    assert {"PromptEvalCase": "result", "CreateAgentSkillBody": "argument"}.items() <= roles.items()
    for name, role in roles.items():
        assert getattr(models, name) if role == "result" else getattr(params, f"{name}Param")


@pytest.mark.parametrize(
    ("official", "python"),
    [
        ("createCheckpoint", "create_checkpoint"),
        ("listWhatsAppSenders", "list_whatsapp_senders"),
        ("importSharePoint", "import_sharepoint"),
        ("client_id", "client_id"),
        ("from", "from_"),
        ("import", "import_"),
    ],
)
def test_names(official, python):
    assert snake(official) == python


def test_only_stale_generated_files_are_deleted(tmp_path):
    text = f"# {MARK}\n"
    write(tmp_path, {"package/kept.py": text, "package/stale.py": text})
    (tmp_path / "package" / "by_hand.py").write_text("")

    assert write(tmp_path, {"package/kept.py": text}) == [tmp_path / "package" / "stale.py"]
    assert {path.name for path in (tmp_path / "package").iterdir()} == {"kept.py", "by_hand.py"}
