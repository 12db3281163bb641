"""The control methods and `abort_event`."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus.cortex import CortexError
from tests.cortex.helpers import (
    eventually,
    is_running,
    results,
    set_control_timeout,
    subtypes,
    sync_only,
)


def test_control_requests(start, cli):
    status, servers = {"mcpServers": [{"name": "db"}]}, {"db": {"command": "db"}}
    cli.answer("mcp_status", status)
    cli.answer("mcp_authenticate", {"url": "u"})
    agent = start(allow_dangerously_skip_permissions=True)
    assert agent.set_permission_mode("bypassPermissions") is None
    agent.set_model("auto")
    agent.stop_task("t")
    assert agent.get_mcp_status() == status
    assert agent.set_mcp_servers(servers) == {"added": ["db"], "removed": [], "errors": {}}
    agent.reconnect_mcp_server("db")
    assert agent.authenticate_mcp_server("db") == {"url": "u"}
    agent.toggle_mcp_server("db", False)
    assert cli.prompts == []
    assert agent.interrupt() is None
    assert cli.requests[1:] == [
        {"subtype": "set_permission_mode", "mode": "bypassPermissions"},
        {"subtype": "set_model", "model": "auto"},
        {"subtype": "stop_task", "task_id": "t"},
        {"subtype": "mcp_status"},
        {"subtype": "mcp_set_servers", "servers": servers},
        {"subtype": "mcp_reconnect", "serverName": "db"},
        {"subtype": "mcp_authenticate", "serverName": "db"},
        {"subtype": "mcp_toggle", "serverName": "db", "enabled": False},
        {"subtype": "interrupt"},
    ]


def test_what_the_cli_announced(cortex, cli):
    def announced(agent):
        lists = [agent.supported_commands(), agent.supported_models(), agent.supported_agents()]
        return [*lists, agent.account_info()]

    assert announced(cortex.query()) == [[], [], [], {}]
    answer = {"commands": [{"name": "c"}], "models": [{}], "agents": [{}, {}], "account": {"a": 1}}
    cli.answer("initialize", answer)
    agent = cortex.session()
    agent.initialization_result().clear()
    assert agent.initialization_result() == answer
    assert announced(agent) == list(answer.values())


def test_a_bad_or_unpermitted_mode_is_not_sent(cortex, cli):
    agent = cortex.session()
    with pytest.raises(CortexError, match="allow_dangerously_skip_permissions"):
        agent.set_permission_mode("bypassPermissions")
    with pytest.raises(CortexError, match="must be one of"):
        agent.set_permission_mode("BYPASSPERMISSIONS")
    agent.set_model("m")
    assert subtypes(cli) == ["set_model"]


def test_a_refused_request_leaves_the_session_open(cortex, cli):
    cli.refuse("set_model", "No such model")
    session = cortex.session()
    with pytest.raises(CortexError, match="refused set_model: No such model") as caught:
        session.set_model("m")
    assert caught.value.exit_code is None
    session.send("Hi")
    assert results(session.stream()) == ["You said: Hi"]


def test_an_unanswered_request_times_out_but_a_turn_does_not(cortex, cli):
    cli.ignore("stop_task")
    cli.turn().pause(0.05).say("Late")
    session = cortex.session()
    set_control_timeout(session, 0.01)
    with pytest.raises(CortexError, match=r"answer stop_task within control_timeout \(0.01 s\)"):
        session.stop_task("t")
    session.send("Hi")
    assert results(session.stream()) == ["Late"]


def test_responses_come_in_any_order(cortex, cli):
    def answer(request_id, name):
        response = {"subtype": "success", "request_id": request_id, "response": {"name": name}}
        return {"type": "control_response", "response": response}

    cli.ignore("mcp_authenticate")
    cli.turn().emit(answer("unasked", "")).emit(answer("r3", "b")).emit(answer("r2", "a"))
    session = cortex.session()
    with ThreadPoolExecutor() as pool:
        calls = []
        for name in "ab":
            calls.append(pool.submit(session.authenticate_mcp_server, name))
            eventually(lambda: len(subtypes(cli)) == len(calls))
        session.send("Hi")
        assert [call.result() for call in calls] == [{"name": "a"}, {"name": "b"}]


def test_sessions_agents_and_the_default_model(cortex, cli):
    cli.answer("list_agents", {"agents": [{"agent_id": "a"}]})
    agent, saved = cortex.session(), uuid.UUID(int=7)
    assert agent.load_session(saved) == str(saved)
    assert agent.load_session("old", fork=True, resume_session_at="m1").startswith("scripted-")
    assert agent.send_agent_message("a", "Hi") == {"agent_id": "a", "status": "queued"}
    assert agent.list_agents() == [{"agent_id": "a"}]
    agent.set_model(None)
    assert cli.requests[1:] == [
        {"subtype": "load_session", "session_id": str(saved), "fork": False},
        {"subtype": "load_session", "session_id": "old", "fork": True, "resume_session_at": "m1"},
        {"subtype": "send_agent_message", "agent_id": "a", "content": "Hi"},
        {"subtype": "list_agents"},
        {"subtype": "set_model", "model": None},
    ]


def test_a_refused_load_closes_but_a_bad_argument_does_not(start, cli):
    cli.refuse("load_session", "No such session")
    agent = start()
    with pytest.raises(CortexError, match="session_id is empty"):
        agent.load_session(" ")
    assert agent.list_agents() == []
    with pytest.raises(CortexError, match="No such session"):
        agent.load_session("old")
    assert not is_running(agent.pid)
    with pytest.raises(CortexError, match="is closed"):
        agent.set_model("m")


@sync_only
def test_an_empty_response_is_an_error_where_a_payload_is_due(cortex, cli):
    calls = {
        "mcp_status": lambda: session.get_mcp_status(),
        "mcp_set_servers": lambda: session.set_mcp_servers({}),
        "load_session": lambda: session.load_session("old"),
        "send_agent_message": lambda: session.send_agent_message("a", "Hi"),
        "list_agents": lambda: session.list_agents(),
    }
    for subtype in calls:
        cli.answer(subtype, {})
    session = cortex.session()
    for subtype, call in calls.items():
        with pytest.raises(CortexError, match=f"response to {subtype} has no"):
            call()
    assert session.ask("Hi").result == "You said: Hi"


@pytest.mark.parametrize(
    ("report", "complaint"),
    [
        ({}, "did not confirm the MCP server 'postgres'"),
        ({"added": ["web"]}, "did not confirm the MCP server 'postgres'"),
        (
            {"added": ["web", "postgres"], "errors": {"postgres": "No route"}},
            "'postgres' did not start: No route",
        ),
    ],
)
@sync_only
def test_an_unconfirmed_server_stops_the_start(cortex, cli, report, complaint):
    cli.answer("mcp_set_servers", report)
    servers = {"web": {"command": "web"}, "postgres": {"command": "postgres"}}
    for begin in (cortex.run, cortex.messages, cortex.session):
        with pytest.raises(CortexError, match=complaint):
            begin(mcp_servers=servers)
    assert cli.prompts == []
    assert not any(is_running(launch["pid"]) for launch in cli.launches)


def test_abort_event_interrupts_once_each_time_it_is_set(cortex, cli):
    for _ in range(2):
        cli.turn().pause()
    event, call = cortex.event()
    session = cortex.session(abort_event=event)
    for _ in range(2):
        call("clear")
        session.send("Work")
        call("set")
        assert list(session.stream())[-1].is_error
    session.send("Still there?")
    assert results(session.stream()) == ["You said: Still there?"]
    assert subtypes(cli) == ["interrupt"] * 2


def test_an_abort_event_that_is_already_set_stops_a_querys_first_turn(cortex, cli):
    cli.turn().pause()
    event, call = cortex.event()
    call("set")
    assert cortex.messages(abort_event=event)[-1].is_error
    assert subtypes(cli) == ["interrupt"]


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (("refuse", "interrupt", "Busy"), "refused interrupt: Busy"),
        (("ignore", "interrupt"), "did not end within control_timeout"),
        (("answer", "interrupt", {}), "did not end within control_timeout"),
    ],
)
def test_an_abort_that_fails_closes_the_cli(cortex, cli, script, complaint):
    getattr(cli, script[0])(*script[1:])
    cli.turn().pause()
    event, call = cortex.event()
    session = cortex.session(abort_event=event)
    set_control_timeout(session, 60 if "refused" in complaint else 0.05)
    session.send("Work")
    call("set")
    with pytest.raises(CortexError, match=complaint):
        list(session.stream())
    assert not is_running(session.pid)


def test_a_result_after_a_refused_abort_does_not_hide_the_error(cortex, cli):
    refusal = {"subtype": "error", "request_id": "r2", "error": "Busy"}
    cli.ignore("interrupt")
    cli.turn().emit({"type": "control_response", "response": refusal}).say("Done anyway")
    event, call = cortex.event()
    call("set")
    for begin in (cortex.run, cortex.messages):
        with pytest.raises(CortexError, match="refused interrupt"):
            begin(abort_event=event)


def test_a_refused_abort_between_turns_is_harmless(cortex, cli):
    cli.refuse("interrupt", "Nothing to stop")
    event, call = cortex.event()
    session = cortex.session(abort_event=event)
    call("set")
    assert session.ask("Hi").result == "You said: Hi"
    assert subtypes(cli) == ["interrupt"]
