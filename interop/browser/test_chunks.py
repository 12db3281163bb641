"""What the routes let through, held to the schema in `ai` itself."""

import json
import re
import subprocess

import pytest
from flask import Flask

from interop.browser.servers import EXAMPLE
from nexus import NexusClient
from nexus.flask import chat_blueprint
from tests.web.visitor import message

REJECTED = """
import { readFileSync } from "node:fs";
import { uiMessageChunkSchema } from "ai";

const rejected = [];
for (const chunk of JSON.parse(readFileSync(0, "utf8"))) {
  if (!(await uiMessageChunkSchema().validate(chunk)).success) rejected.push(chunk);
}
console.log(JSON.stringify(rejected));
"""
VALUES = ["stop", "text", True, 7, None, [], {"a": 1}, {"a": {"b": None}}]


def rejected_by_ai(candidates):
    command = ["node", "--input-type=module", "--eval", REJECTED]
    data = json.dumps(candidates).encode()
    return json.loads(subprocess.check_output(command, input=data, cwd=EXAMPLE / "page"))


@pytest.fixture(scope="module")
def published():
    """One chunk of each type in the spec, with every field filled in."""
    schemas = json.loads((EXAMPLE.parents[1] / "openapi/nexus.json").read_bytes())
    schemas = schemas["components"]["schemas"]

    def resolve(schema):
        return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def sample(schema):
        if "const" in schema or "enum" in schema:
            return schema.get("const") or schema["enum"][0]
        return {"boolean": True, "object": {"a": {"b": 1}}}.get(schema.get("type"), "data-x")

    union = schemas["ChatStreamChunk"]
    return [
        {name: sample(resolve(field)) for name, field in resolve(member)["properties"].items()}
        for member in union.get("oneOf") or union["anyOf"]
    ]


@pytest.fixture
def relayed(nexus, tmp_path, tool_details):
    """Gives what a browser gets of a turn with these frames."""
    with NexusClient(nexus.api_key, base_url=nexus.url) as client:
        options = {"anonymous": True, "store": f"sqlite:///{tmp_path}/chats.sqlite3"}
        app = Flask(__name__)
        app.register_blueprint(
            chat_blueprint(client, nexus.deployment_id, tool_details=tool_details, **options)
        )

        def relayed(frames):
            nexus.reply(frames)
            body = {"id": "chat", "messages": [message("Hi")]}
            with app.test_client().post("/api/chat", json=body) as response:
                events = re.findall(r"^data: (\{.*)$", response.text, re.MULTILINE)
            return [json.loads(event) for event in events]

        yield relayed


@pytest.mark.parametrize("tool_details", [True])
def test_every_published_chunk_but_start_gets_through_unchanged(published, relayed):
    assert len(published) == 28
    assert rejected_by_ai(published) == []

    # The routes write the `start` themselves, and put the outcome in the metadata of `finish`.
    # A turn can end in only one way, so each ending gets a turn of its own.
    endings = [chunk for chunk in published if chunk["type"] in ("abort", "error", "finish")]
    others = [chunk for chunk in published if chunk["type"] != "start" and chunk not in endings]
    assert relayed(others)[1 : len(others) + 1] == others
    for ending in endings:
        fields = {key: value for key, value in ending.items() if key != "messageMetadata"}
        assert any(fields.items() <= chunk.items() for chunk in relayed([ending]))


@pytest.mark.parametrize("tool_details", [False, True])
def test_ai_accepts_whatever_gets_through(published, relayed):
    spoiled = [
        variant
        for chunk in published
        for name in chunk
        for variant in [
            {key: value for key, value in chunk.items() if key != name},
            *({**chunk, name: value} for value in VALUES),
        ]
    ]
    passed = relayed(spoiled)

    assert len(rejected_by_ai(spoiled)) > len(spoiled) / 2
    assert len(passed) > len(spoiled) / 2
    assert rejected_by_ai(passed) == []
