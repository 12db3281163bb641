"""Every generated method, called on both clients, against what the OpenAPI document says of it."""

import itertools
from datetime import datetime

import attrs
import pytest

from nexus import models
from nexus.contract import ContractLog
from nexus.contract.v1 import V1_RESPONSE_CONTRACT
from tests.support.blocking import unwrap
from tests.support.spec import METHODS, members, resolve, sample, snake

PAGED = [method for method in METHODS if method.paging]


def as_json(result):
    if isinstance(result, list):
        return [as_json(item) for item in result]
    if isinstance(result, dict):
        return {key: as_json(item) for key, item in result.items()}
    return result.to_dict() if isinstance(result, models.Model) else result


def assert_typed(value, sent, schema):
    """Each object is a model whose attributes hold its fields, and each time is a `datetime`."""
    if sent is None:
        assert value is None
        return
    options = members(schema)
    if isinstance(sent, dict) and (objects := [o for o in options if "properties" in o]):
        fields = next(o["properties"] for o in objects if fits(sent, o))
        assert [field.name for field in attrs.fields(type(value))] == list(map(snake, fields))
        for key, item in sent.items():
            assert_typed(getattr(value, snake(key)), item, fields[key])
    elif isinstance(sent, list) and "items" in options[0]:
        for one, item in zip(value, sent, strict=True):
            assert_typed(one, item, options[0]["items"])
    elif isinstance(sent, dict) and "additionalProperties" in options[0]:
        assert value.keys() == sent.keys()
        for key, item in sent.items():
            assert_typed(value[key], item, options[0]["additionalProperties"])
    elif options[0].get("format") == "date-time":
        assert value == datetime.fromisoformat(sent)
    else:
        assert value == sent


def fits(sent, schema):
    fields = schema["properties"]
    return all(key in fields and fields[key].get("const", sent[key]) == sent[key] for key in sent)


def test_the_document_has_all_the_official_methods():
    chat_streams, pollers = 4, 3  # tested with chat and with the waiters
    assert (len(METHODS) + chat_streams + pollers, len(PAGED)) == (480, 39)


@pytest.mark.parametrize("full", [False, True], ids=["minimal", "full"])
def test_every_method_sends_its_arguments_and_keeps_all_of_the_response(connect, server, full):
    log = ContractLog()
    client = connect(
        server.url,
        api_key=server.api_key,
        response_contract=V1_RESPONSE_CONTRACT,
        on_response_contract=log,
    )
    token = client.chat.create_session(server.deployment_id).token
    for method in METHODS:
        try:
            call_once(client, server, method, token, full)
        except Exception as error:
            error.add_note(f"in {method}")
            raise
        assert log.reports[-1].route == method.route
    log.raise_for_drift()


def call_once(client, server, method, token, full):
    args, kwargs, body = method.arguments(full=full)
    if "security" in method.operation:
        args[0], kwargs["token"] = server.deployment_id, token
    if "files" in kwargs and body is None:
        kwargs["files"] = [("a.txt", b"content")]
    served = sample(method.payload, full=full)
    if method.media_type == "text/event-stream":
        served = [sample(event, full=full) for event in members(method.payload)]
    server.respond(method.key, served)

    result = method.on(client)(*args, **kwargs)

    assert server.requests[-1].method == method.verb
    assert server.requests[-1].json == body
    schema = method.payload
    if method.media_type == "text/event-stream":
        with result as events:
            result, schema = list(events), {"items": schema}
    elif method.paging and "items" not in method.paging:
        result = result.data
    result = unwrap(result)
    assert_typed(result, served, schema)
    json = as_json(result)
    if method.name == "tickets.list_across_organizations":
        del json["meta"]  # the envelope's
    assert json == served


def test_every_member_of_every_union_is_sent_and_read_as_itself(client, server):
    def widest_union(schema, inside=()):
        if (name := schema.get("$ref")) in inside:
            return 1
        schema = resolve(schema)
        parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
        parts += [schema[key] for key in ("items", "additionalProperties") if key in schema]
        own = sum("properties" in member for member in members(schema))
        return max(1, own, *(widest_union(part, (*inside, name or "")) for part in parts))

    calls = 0
    for method in METHODS:
        if method.media_type != "application/json" or "security" in method.operation:
            continue
        body = {"$ref": f"/{method.facts['body']}"} if "body" in method.facts else {}
        for pick in range(1, max(widest_union(method.payload), widest_union(body))):
            args, kwargs, json = method.arguments(full=True, pick=pick)
            served = sample(method.payload, full=True, pick=pick)
            server.respond(method.key, served)
            result = unwrap(method.on(client)(*args, **kwargs))
            assert server.requests[-1].json == json, method
            assert_typed(result, served, method.payload)
            calls += 1
    assert calls > 30


def test_every_paged_method_iterates_over_all_its_pages(client, server):
    for method in PAGED:
        paging = method.paging
        pages, items = zip(*(page_of(method, number) for number in (1, 2, 3)), strict=True)
        server.respond(method.key, *pages)
        args, kwargs, _ = method.arguments(full=True)
        del kwargs[snake(paging["parameter"])]
        if "security" in method.operation:
            args[0] = server.deployment_id
            kwargs["token"] = client.chat.create_session(server.deployment_id).token
        before = len(server.requests)

        found = list(method.on(client)(*args, **kwargs))

        if paging["style"] == "backwards":
            items = reversed(items)
        assert as_json(found) == list(itertools.chain(*items)), method
        assert all(isinstance(item, models.Model) for item in found), method
        queries = [dict(request.query) for request in server.requests[before:]]
        moves = [query.pop(paging["parameter"], None) for query in queries]
        by_place = {"page": ["2", "3"], "offset": ["2", "4"], "backwards": ["1.0", "2.0"]}
        expected = ["after 1", "after 2"] if "next" in paging else by_place[paging["style"]]
        assert moves == [None, *([value] for value in expected)], method
        assert queries[0] == queries[1] == queries[2], method


def page_of(method, number):
    """Page `number` of three, with two items each, and those items."""
    paging, payload = method.paging, sample(method.payload, full=True)
    (item,) = payload[paging["items"]] if "items" in paging else payload
    items = [item | {"id": f"{number}.{index}"} for index in range(2)]
    payload = payload | {paging["items"]: items} if "items" in paging else items
    meta = {"page": number, "hasMore": number < 3}
    if paging["style"] == "offset":
        return payload | {paging["total"]: 6}, items
    if paging["style"] == "backwards":
        payload["hasMore"] = number < 3
        if "next" not in paging:
            return payload, items
    if "next" in paging:
        return payload | {paging["next"]: f"after {number}" if number < 3 else None}, items
    if paging["meta"] == "payload":
        return payload | {"meta": meta}, items
    return {"success": True, "data": payload, "meta": meta}, items
