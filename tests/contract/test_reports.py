"""One report for each successful call, which finds drift at any depth and never shows a value."""

import pickle

import pytest

import nexus
from nexus.contract import ContractLog
from nexus.contract.v1 import V1_RESPONSE_CONTRACT
from tests.support.spec import DOCUMENT, SCHEMAS, sample

AGENT = sample(SCHEMAS["AgentDetail"], full=True)
FOLDER = sample(SCHEMAS["AgentFolder"], full=True)


@pytest.fixture
def log():
    return ContractLog()


@pytest.fixture
def client(connect, server, log):
    options = {"response_contract": V1_RESPONSE_CONTRACT, "on_response_contract": log}
    return connect(server.url, api_key=server.api_key, **options)


@pytest.fixture
def report(client, server, log):
    def report(path, payload):
        server.respond(f"GET {path}", payload)
        assert client.request("GET", path) == payload
        return log.reports[-1]

    return report


def test_the_contract_has_every_route():
    routes = {f"{v.upper()} {path}" for path, item in DOCUMENT["paths"].items() for v in item}
    assert V1_RESPONSE_CONTRACT.routes.keys() == routes
    assert len(routes) == 494
    for route in routes:
        method, template = route.split()
        path = template.replace("{", "id-").replace("}", "")
        assert V1_RESPONSE_CONTRACT.match(method, path) == route


def test_a_right_payload_with_an_extra_field_passes(client, server, log):
    server.respond("GET /agents/{id}", AGENT | {"brandNew": 1})
    client.agents.get("a1")
    (report,) = log.reports
    assert (report.state, report.method, report.path) == ("passed", "GET", "/agents/a1")
    assert (report.route, report.issues, report.issue_count) == ("/agents/{agentId}", (), 0)
    assert pickle.loads(pickle.dumps(report)) == report


def test_an_error_has_no_report_and_a_retried_call_has_one(client, server, log):
    with pytest.raises(nexus.NexusNotFoundError):
        client.agents.get("nobody")
    assert log.reports == []
    server.fail("GET /agents", 503, retry_after=0)
    client.agents.list()
    assert [report.state for report in log.reports] == ["passed"]


def test_a_literal_segment_beats_a_parameter_unless_the_method_is_known(client, log):
    client.request("GET", "/tools/search")
    client.tools.get("search")
    assert [report.route for report in log.reports] == ["/tools/search", "/tools/{toolId}"]


@pytest.mark.parametrize(
    ("change", "at", "message"),
    [
        ({"lastName": 7}, "lastName", "expected a string, got a number"),
        ({"id": None}, "id", "expected a string, got null"),
        ({"status": "s3cret"}, "status", 'expected "ACTIVE" or "DRAFT", got another value'),
        ({"modelConfig": []}, "modelConfig", "expected an object or null, got an array"),
        (
            {"modelConfig": AGENT["modelConfig"] | {"temperature": True}},
            "modelConfig.temperature",
            "expected a number, got a boolean",
        ),
        ({"modelConfig": {"modelProvider": "OPEN_AI"}}, "modelConfig.modelName", "is missing"),
    ],
)
def test_each_kind_of_drift_is_a_mismatch(report, change, at, message):
    found = report("/agents/a1", AGENT | change)
    assert (found.state, found.issue_count) == ("mismatch", 1)
    assert (found.issues[0].at, found.issues[0].message) == (at, message)


def test_our_own_reading_of_times_and_counts_is_not_held_against_the_server(report):
    document = sample(SCHEMAS["DocumentDetail"], full=True)
    drifted = document | {"createdAt": "yesterday", "totalChildren": 2.5}
    assert report("/documents/d1", drifted).state == "passed"


def test_every_item_is_checked(report):
    folders = [FOLDER] * 7 + [FOLDER | {"name": 1}]
    found = report("/folders", {"folders": folders, "assignments": []})
    assert [issue.at for issue in found.issues] == ["folders[7].name"]
    assert report("/agents", [AGENT, 1]).issues[0].at == "[1]"
    assert report("/agents", "text").issues[0].at == ""


@pytest.mark.parametrize("wrong", ["de", "en", "fr"])
def test_every_value_of_a_map_is_checked(report, wrong):
    messages = dict.fromkeys(["de", "en", "fr"], "Hello") | {wrong: 1}
    config = sample(SCHEMAS["EmbedConfig"], full=True) | {"localizedFooterMessage": messages}
    found = report("/deployments/d1/embed-config", config)
    assert [issue.at for issue in found.issues] == ["localizedFooterMessage.*"]


def test_many_issues_are_counted_and_ten_are_kept(report):
    found = report("/folders", {"folders": [FOLDER | {"name": 1}] * 25, "assignments": []})
    assert (len(found.issues), found.issue_count) == (10, 25)
    lines = nexus.format_contract_report(found).splitlines()
    assert lines[:2] == [
        "GET /folders: mismatch",
        "  folders[0].name: expected a string, got a number",
    ]
    assert (len(lines), lines[-1]) == (12, "  and 15 more")


def test_a_union_is_held_to_the_member_that_its_tag_names(client, server, log):
    server.respond("POST /roles", {"status": "pending", "role": {}})
    client.roles.create(name="Sales", owner_user_id="u1")
    assert [issue.at for issue in log.reports[-1].issues] == ["request"]


def test_no_report_shows_a_value_or_a_key_of_a_map(report):
    config = sample(SCHEMAS["EmbedConfig"], full=True)
    drifted = config | {"showFooter": "s3cret", "localizedFooterMessage": {"s3cret": 8675309}}
    found = report("/deployments/d1/embed-config", drifted)
    assert [issue.at for issue in found.issues] == ["showFooter", "localizedFooterMessage.*"]
    for secret in ("s3cret", "8675309"):
        assert secret not in repr(found) + nexus.format_contract_report(found)


def test_a_reporter_that_raises_is_ignored(client):
    careless = client.with_options(on_response_contract=lambda report: 1 / 0)
    assert careless.agents.list().data


def test_without_a_contract_the_report_names_it(client, log):
    client.with_options(response_contract=None).agents.list()
    (report,) = log.reports
    assert report.state == "unchecked"
    assert "V1_RESPONSE_CONTRACT" in nexus.format_contract_report(report)


def test_what_has_no_shape_is_unchecked_with_a_reason(client, server, log):
    token = client.chat.create_session(server.deployment_id).token
    log.reports.clear()
    client.chat.stream(server.deployment_id, token=token, content="Hi").final_message()
    client.workflows.delete_branch("w1", "n1", "b1")
    client.analytics.export_csv()
    assert [report.state for report in log.reports] == ["unchecked"] * 3
    assert all(report.reason and report.route for report in log.reports)


def test_a_route_that_the_contract_lacks_is_unchecked(client, log):
    older = nexus.contract.ResponseContract(routes={}, shapes={})
    client.with_options(response_contract=older).agents.list()
    (report,) = log.reports
    assert (report.state, report.route, report.path) == ("unchecked", None, "/agents")
    assert "no such route" in report.reason


def test_a_log_raises_for_each_mismatch_once(client, server, log):
    client.agents.list()
    log.raise_for_drift()
    server.respond("GET /agents/{id}", AGENT | {"role": 1})
    for agent_id in ("a1", "a1", "a2"):
        client.agents.get(agent_id)
    with pytest.raises(nexus.NexusError, match="3 of 4 responses") as raised:
        log.raise_for_drift()
    assert [str(raised.value).count(text) for text in ("/agents/a1", "/a2", "role")] == [1, 1, 2]


def test_a_log_raises_if_nothing_was_checked(client, log):
    with pytest.raises(nexus.NexusError, match="no call was reported"):
        log.raise_for_drift()
    client.with_options(response_contract=None).agents.list()
    with pytest.raises(nexus.NexusError, match="V1_RESPONSE_CONTRACT"):
        log.raise_for_drift()
