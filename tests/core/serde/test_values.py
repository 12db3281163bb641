"""Values as Django, numpy, pandas, `decimal` and `enum` supply them, wherever an argument goes."""

import enum
import re
import subprocess
import sys
import uuid
from collections import UserString
from decimal import Decimal
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from django.utils.functional import SimpleLazyObject, lazy, lazystr
from django.utils.safestring import mark_safe

import nexus

Size = enum.Enum("Size", {"SMALL": 3}, type=int)
Tier = enum.Enum("Tier", {"VIP": "vip"}, type=str)
Kind = enum.Enum("Kind", {"VIP": "vip", "OAUTH": "oauth"})
Right = enum.IntFlag("Right", {"READ": 1, "WRITE": 2})

SCALARS = [
    *[(text, "vip") for text in (lazystr("vip"), mark_safe("vip"), UserString("vip"))],
    *[(text, "vip") for text in (Tier.VIP, Kind.VIP, np.str_("vip"))],
    *[(three, 3) for three in (Size.SMALL, Right.READ | Right.WRITE, lazy(lambda: 3, int)())],
    *[(three, 3) for three in (np.int8(3), np.array(3), Decimal("3.00"), Fraction(3))],
    (np.uint64(2**64 - 1), 2**64 - 1),
    (Decimal("12345678901234567890123"), 12345678901234567890123),
    *[(half, 4.5) for half in (Decimal("4.5"), np.float64(4.5), Fraction(9, 2))],
    (np.float32(0.1), 0.1),
    (np.bool_(True), True),
    (lazy(lambda: False, bool)(), False),
    *[(SimpleLazyObject(lambda value=value: value), value) for value in (True, 3, 4.5, "vip")],
]
NOT_FINITE = [float("nan"), np.float32("nan"), np.inf, Decimal("sNaN"), Decimal("1e999999999")]
REFUSED = {
    "numpy.datetime64": np.datetime64("2025-01-01T00:00:00.000000001"),
    "numpy.timedelta64": np.timedelta64(1, "ns"),
    "numpy.complex128": np.complex128(1),
    "numpy.ndarray": np.array([[1]]),
    "numpy.ma.core.MaskedConstant": np.ma.masked,
    "NAType": pd.NA,
    "DataFrame": pd.DataFrame({"a": [1]}),
    "bytearray": bytearray(b"a"),
    "__proxy__": lazy(lambda: b"a", bytes)(),
}


@pytest.fixture
def places(api):
    """Ways to send one value: in a typed field, a typed map, free-form JSON, a query and a form."""
    return [
        lambda value: api.agents.update("a1", role=value),
        lambda value: api.documents.update("d1", metadata={"tier": value}),
        lambda value: api.request("POST", "/x", body={"deep": [{"tier": value}]}),
        lambda value: api.request("GET", "/x", query={"tier": value}),
        lambda value: api.documents.upload_file(file=b"x", file_name="a.txt", description=value),
    ]


def test_a_value_is_sent_as_what_it_stands_for(places, wire):
    for given, sent in SCALARS:
        for send in places:
            send(given)
        field, entry, free, query, form = wire.requests[-5:]
        values = field.json["role"], entry.json["metadata"]["tier"], free.json["deep"][0]["tier"]
        assert [(value, type(value)) for value in values] == [(sent, type(sent))] * 3, repr(given)
        assert query.query == [("tier", str(sent).lower())]
        assert f'"description"\r\n\r\n{str(sent).lower()}\r\n'.encode() in form.body


def test_a_path_and_a_key_take_text_and_integers(api, wire):
    for given, sent in SCALARS:
        if type(sent) in (str, int):
            key = sent if isinstance(given, np.ndarray) else given  # an array does not hash
            api.tools.execute(given, action="a", input={key: 1})
            assert wire.requests[-1].path == f"/tools/{sent}/execute"
            assert wire.requests[-1].json["input"] == {str(sent): 1}
        else:
            with pytest.raises(TypeError, match="agent_id must be a str"):
                api.agents.get(given)


def test_a_setting_a_header_a_token_and_a_file_name_take_lazy_text(connect, wire):
    organization = uuid.uuid4()
    options = {"api_key": lazystr("key"), "default_headers": {"x-tier": lazystr("vip")}}
    api = connect(lazystr(wire.url), organization_id=organization, **options)
    api.documents.upload_file(file=b"x", file_name=lazystr("a.txt"))
    api.chat.status("d1", token=lazystr("token"))
    upload, status = wire.requests
    sent = [upload.headers[name] for name in ("api-key", "x-tier", "organization-id")]
    assert sent == ["key", "vip", str(organization)]
    assert b'filename="a.txt"' in upload.body
    assert status.headers["x-chat-session-token"] == "token"


def test_a_missing_time_from_pandas_is_refused_by_the_arguments_name(places):
    for send in places:
        with pytest.raises(ValueError, match=r"(role|metadata|tier|description) must be a time"):
            send(pd.NaT)


def test_nan_and_infinity_are_refused_by_the_arguments_name(places, wire):
    for value in NOT_FINITE:
        for send in places:
            with pytest.raises(ValueError, match=r"(role|metadata|tier|description) must be a fin"):
                send(value)
    assert not wire.accepted


def test_any_other_value_is_refused_by_its_full_type_name(places, wire):
    for name, value in REFUSED.items():
        for send in places:
            with pytest.raises(TypeError, match=re.escape(name)):
                send(value)
    assert not wire.accepted


@pytest.mark.parametrize("value", [nexus.UNSET, Mock(), str], ids=["unset", "mock", "class"])
def test_what_only_resembles_a_scalar_is_refused(api, value):
    with pytest.raises(TypeError, match="cannot be sent as JSON, in tier"):
        api.request("POST", "/x", body={"tier": value})


@pytest.mark.parametrize("make", [np.array, pd.Series])
def test_an_array_or_a_column_is_a_list(api, wire, make):
    api.skills.attach_documents_to_collection("c1", document_ids=make(["a", "b"]))
    api.tracks.read_rollups(track_ids=make(["a", "b"]))
    api.request("GET", "/x", query={"n": make([1, 2])})
    body, joined, repeated = wire.requests
    assert (body.json, joined.query) == ({"documentIds": ["a", "b"]}, [("trackIds", "a,b")])
    assert repeated.query == [("n", "1"), ("n", "2")]


def test_a_lazy_string_is_never_a_list_of_letters(api, wire):
    api.tracks.read_rollups(track_ids=lazystr("t1"))
    assert wire.requests[0].query == [("trackIds", "t1")]
    with pytest.raises(TypeError, match="document_ids takes a list"):
        api.skills.attach_documents_to_collection("c1", document_ids=lazystr("d1"))


def test_a_flag_and_a_unions_tag_take_such_values_too(api, wire):
    api.workspaces.list(folder_stats=np.bool_(True))
    api.tool_connection.connect("t1", auth_type=Kind.OAUTH, service="gmail")
    assert wire.requests[0].query == [("include", "folder-stats")]
    assert wire.requests[1].json == {"authType": "oauth", "service": "gmail"}


def test_a_call_imports_none_of_the_optional_libraries(wire):
    program = (
        f"import sys, nexus; nexus.NexusClient('k', {wire.url!r}).agents.update('a', role='r');"
        "print({'django', 'numpy', 'decimal', 'pydantic', 'pydantic_core'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
