"""Paged results and queries as DataFrames and as HTML, on both clients."""

import pickle
import subprocess
import sys
from html.parser import HTMLParser

import pandas as pd
import pytest

import nexus
from nexus import NexusError, NexusJobError, NexusPermissionError
from tests.support.blocking import unwrap


def traces(server, pages=3, *, first=1, **meta):
    """Script pages of two traces each."""
    server.respond(
        "GET /tracing/traces",
        *(
            {
                "data": [{"id": f"t{2 * page - 1}"}, {"id": f"t{2 * page}"}],
                "meta": {"hasMore": page < pages, **meta},
            }
            for page in range(first, pages + 1)
        ),
    )


def totals(bar):
    """The counts in each drawing of a progress bar: `2/6`, or `2` with no total."""
    return [line.split("|")[-1].split()[0] for line in bar.split("\r") if line.strip()]


def test_a_frame_holds_every_page(client, server, capsys):
    traces(server)
    df = client.tracing.list_traces().to_dataframe()
    assert list(df["id"]) == ["t1", "t2", "t3", "t4", "t5", "t6"]
    assert list(df.index) == list(range(6))
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("max_rows", "requests"), [(0, 1), (1, 1), (2, 1), (3, 2), (4, 2), (5, 3), (99, 3)]
)
def test_max_rows_loads_no_page_too_many(client, server, max_rows, requests):
    traces(server)
    df = client.tracing.list_traces().to_dataframe(max_rows=max_rows)
    assert list(df["id"]) == [f"t{n}" for n in range(1, 7)][:max_rows]
    assert len(server.requests) == requests


def test_a_bad_max_rows_is_refused_before_any_page_loads(client, server):
    traces(server)
    page = client.tracing.list_traces()
    for bad, error in [(-1, ValueError), (1.5, TypeError), ("3", TypeError), (True, TypeError)]:
        with pytest.raises(error, match="max_rows"):
            page.to_dataframe(max_rows=bad)
    assert len(server.requests) == 1


def test_an_empty_page_has_its_columns(client):
    df = client.agents.list(search="nobody").to_dataframe()
    assert df.empty
    assert df.dtypes.equals(client.agents.list().to_dataframe().dtypes)


def test_a_result_with_fields_of_its_own_pages_too(client, server):
    server.respond(
        "GET /tracks",
        {"tracks": [], "nextCursor": "a"},
        {"tracks": [{"id": "1"}, {"id": "2"}], "nextCursor": "b"},
        {"tracks": [{"id": "3"}], "nextCursor": "c"},
    )
    assert list(client.tracks.list().to_dataframe(max_rows=3)["id"]) == ["1", "2", "3"]
    assert [request.query.get("cursor") for request in server.requests] == [None, ["a"], ["b"]]


def test_a_failed_page_raises_and_leaves_the_bar_short(client, server, capsys):
    traces(server, total=6)
    page = client.tracing.list_traces()
    server.fail("GET /tracing/traces", 403)
    with pytest.raises(NexusPermissionError):
        page.to_dataframe(progress=True)
    assert totals(capsys.readouterr().err)[-1] == "2/6"


@pytest.mark.parametrize(
    ("first", "meta", "max_rows", "start", "end"),
    [
        (1, {"total": 6}, None, "0/6", "6/6"),
        (1, {"total": 6}, 3, "0/3", "3/3"),
        (2, {"total": 6}, None, "0/4", "4/4"),
        (1, {"total": 99}, None, "0/99", "6/6"),
        (1, {}, None, "0", "6/6"),
        (1, {"total": "6"}, None, "0", "6/6"),
    ],
)
def test_the_bar_counts_the_rows_to_come(client, server, capsys, first, meta, max_rows, start, end):
    traces(server, first=first, **meta)
    client.tracing.list_traces(page=first).to_dataframe(progress=True, max_rows=max_rows)
    drawn = totals(capsys.readouterr().err)
    assert (drawn[0], drawn[-1]) == (start, end)


def test_a_pickled_page_keeps_its_columns_and_never_passes_for_the_whole_list(client, server, loop):
    traces(server)
    copy = loop.blocking(pickle.loads(pickle.dumps(unwrap(client.tracing.list_traces()))))
    assert "total_cost_usd" in copy.to_dataframe(max_rows=0)
    assert len(copy.to_dataframe(max_rows=2)) == 2
    with pytest.raises(NexusError, match="holds no client"):
        copy.to_dataframe()


def test_the_function_takes_a_sync_page_and_says_how_to_use_an_async_one(client, server, flavour):
    traces(server)
    page = unwrap(client.tracing.list_traces())
    if flavour == "sync":
        assert len(nexus.to_dataframe(page)) == 6
    else:
        with pytest.raises(TypeError, match=r"await page\.to_dataframe"):
            nexus.to_dataframe(page)


def test_the_function_takes_a_plain_list(client):
    listed = client.models.list()
    assert list(nexus.to_dataframe(listed)["id"]) == [model.id for model in listed] != []


def query(client, server, rows, names=(), **more):
    fields = [{"name": name} for name in names]
    server.respond("POST /analytics/query", {"rows": rows, "fields": fields, **more})
    return client.analytics.query(query="SELECT 1")


def test_a_query_keeps_its_names_order_and_values(client, server):
    rows = [
        {"n": 2**53 + 1, "avgCost": 1, "ok": True, "day": "2026-01-01", "j": {"a": 1}},
        {"n": None, "avgCost": 0.5, "day": "007", "extra": "x"},
    ]
    result = query(client, server, rows, ["day", "n", "avgCost", "ok", "j"])
    df = result.to_dataframe()
    assert list(df.columns) == ["day", "n", "avgCost", "ok", "j", "extra"]
    assert list(df.dtypes.map(str)) == ["string", "Int64", "float64", "boolean", "object", "string"]
    assert list(df.iloc[0])[:5] == ["2026-01-01", 2**53 + 1, 1.0, True, {"a": 1}]
    assert df["day"][1] == "007"
    pd.testing.assert_frame_equal(nexus.to_dataframe(result), df)


def test_a_query_with_no_rows_has_its_columns(client, server):
    df = query(client, server, [], ["a", "b"]).to_dataframe()
    assert (len(df), list(df.columns)) == (0, ["a", "b"])


def test_a_failed_query_raises(client, server):
    server.respond("POST /analytics/query/structured", {"rows": [], "error": "no such view"})
    structured = client.analytics.query_structured(view="x", metrics=["count"])
    for result in (query(client, server, [], error="no such view"), structured):
        with pytest.raises(NexusJobError, match="no such view") as caught:
            result.to_dataframe()
        assert caught.value.last is result


def test_a_query_result_with_no_list_does_not_pass_for_an_empty_one(client, server):
    with pytest.raises(NexusError, match="neither"):
        query(client, server, None).to_dataframe()


def test_a_truncated_query_warns_at_the_callers_line(client, server):
    result = query(client, server, [{"a": 1}], truncated=True)
    with pytest.warns(UserWarning, match="first 1 rows") as caught:
        assert len(result.to_dataframe()) == len(nexus.to_dataframe(result)) == 1
    assert [warning.filename for warning in caught] == [__file__, __file__]


class Table(HTMLParser):
    """A page's HTML as a browser reads it."""

    def __init__(self, page):
        super().__init__()
        self.tags, self._lines, self._in_cell = set(), [], False
        self.html = page._repr_html_()
        self.feed(self.html)
        self.names, *body = self._lines
        self.rows = [dict(zip(self.names, line, strict=True)) for line in body]

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._in_cell = tag in ("td", "th")
        if tag == "tr":
            self._lines.append([])
        elif self._in_cell:
            self._lines[-1].append("")

    def handle_data(self, data):
        if self._in_cell:
            self._lines[-1][-1] += data


def test_the_html_table_has_the_frames_columns_and_fetches_nothing(client, server):
    traces(server)
    page = client.tracing.list_traces()
    table = Table(page)
    assert [row["id"] for row in table.rows] == ["t1", "t2"]
    assert "later pages" in table.html
    assert len(server.requests) == 1
    assert table.names == list(page.to_dataframe().columns)
    assert not hasattr(unwrap(page), "__len__")


def test_markup_in_a_page_stays_text(client, server):
    markup = '</td><script>alert("x")</script> &amp;'
    server.respond("GET /tracks", {"tracks": [{"id": markup}, {"id": [markup]}, {"id": "\ud83d"}]})
    table = Table(client.tracks.list())
    assert [row["id"] for row in table.rows] == [markup, repr([markup]), "?"]
    assert table.tags == {"div", "table", "thead", "tbody", "tr", "th", "td", "p"}


def test_the_html_table_hides_secrets(client, server):
    server.respond("GET /tracing/traces", [{"tags": [{"apiKey": "s3cret", "n": 1}]}])
    assert Table(client.tracing.list_traces()).rows[0]["tags"] == "[{'apiKey': <hidden>, 'n': 1}]"

    session = client.chat.create_session(server.deployment_id)
    assert Table(nexus.Page(data=[session], meta=None)).rows[0]["token"] == "<hidden>"


def test_the_html_table_of_a_huge_page_is_small(client, server):
    server.respond("GET /tracing/traces", [{"id": "x" * 5000, "tags": ["y"] * 500}] * 100)
    table = Table(client.tracing.list_traces())
    assert len(table.rows) == 20
    assert "20 of this page's 100" in table.html
    assert len(table.html) < 10_000


WITHOUT_THE_EXTRA = """
import sys
import nexus, nexus_async
from nexus.testing import LocalNexus

with LocalNexus() as server, nexus.NexusClient(server.api_key, server.url) as client:
    page, result = client.agents.list(), client.analytics.query(query="SELECT 1")
    page._repr_html_(), nexus.to_dataframe, nexus_async.AsyncPage
    client.chat.conversation(server.deployment_id).stream("Hello").display()
    print(sorted({"pandas", "numpy", "tqdm", "IPython"} & set(sys.modules)))

    def attempt(use):
        try:
            use()
        except ModuleNotFoundError as error:
            print(error)

    sys.modules["pandas"] = sys.modules["tqdm"] = None
    for use in (page.to_dataframe, result.to_dataframe, lambda: nexus.to_dataframe([])):
        attempt(use)
    del sys.modules["pandas"]
    print(len(page.to_dataframe()))
    attempt(lambda: page.to_dataframe(progress=True))
"""


def test_pandas_and_tqdm_load_only_when_used_and_their_absence_names_the_extra():
    output = subprocess.check_output([sys.executable, "-c", WITHOUT_THE_EXTRA], text=True)
    shown, loaded, *no_pandas, rows, no_tqdm = output.splitlines()
    assert (shown, loaded, rows) == ("Hello", "[]", "1")
    assert ["needs pandas" in line and '".[notebook]"' in line for line in no_pandas] == [True] * 3
    assert "needs tqdm" in no_tqdm
    assert '".[notebook]"' in no_tqdm
