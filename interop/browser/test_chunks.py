"""What the relay lets through, held to the schema in `ai` itself."""

import contextlib
import json
import subprocess

import pytest

from interop.browser.servers import EXAMPLE, serving
from tests.web.visitor import Visitor, chunks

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


@pytest.fixture(scope="module")
def relayed(nexus):
    with serving("flask", nexus) as url, contextlib.closing(Visitor(url)) as visitor:

        def relayed(frames):
            nexus.reply(frames)
            return list(chunks(visitor.send("Hi")))

        yield relayed


def test_every_published_chunk_gets_through_unchanged(published, relayed):
    assert len(published) == 28
    assert rejected_by_ai(published) == []
    assert relayed(published) == published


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
