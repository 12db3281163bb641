"""Secrets stay off the command line, and out of errors, logs and reprs."""

import json
import pickle
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nexus.cortex as sdk
from nexus.cortex import CortexError
from nexus.cortex._secrets import SecretMasker
from tests.cortex.helpers import in_turn, of_type, sync_only

SECRET = "hunter2\\\"'/é😀"
ENV = {"env": {"db_password": SECRET, "API_KEY": "short", "REGION": "eu-west-1"}}


def test_prompts_and_settings_travel_on_stdin_and_are_masked_in_errors(cortex, cli):
    servers = {
        "db": {
            "command": "python",
            "args": ["hush-0", "--token=hush-1"],
            "env": {"A": "pg://me:hush-2@db"},
        },
        "web": {
            "type": "streamable-http",
            "url": "https://x/?k=hush-3",
            "headers": {"A": "Bearer hush-4"},
            "oauth": {"clientSecret": "hush-5", "pin": 123456},
        },
    }
    cli.turn().stderr(
        "hush-0 hush-1 hush-2 hush-3 hush-4 hush-5 123456 python streamable-http"
    ).exit(1)
    prompt = '-x "private"\n\u2028 \ud83d $(é) '
    with pytest.raises(CortexError) as caught:
        cortex.messages(prompt, mcp_servers=servers, system_prompt="private")
    assert caught.value.stderr == "*** " * 7 + "python streamable-http"
    assert "hush" not in f"{caught.value!r} {vars(caught.value)}"
    assert (cli.prompts, cli.requests[1]["servers"]) == ([prompt], servers)
    assert len(cli.launches[0]["arguments"]) == 4


@sync_only
@pytest.mark.parametrize("source", ["env", "inherited", "overridden"])
def test_which_variables_are_secret(cortex, cli, monkeypatch, source):
    secret = ["PGPASSWORD", "a_passphrase", "GH_TOKEN", "Secret", "apikey", "CREDENTIALS"]
    secret += ["SNOWFLAKE_PAT", "SNOWSQL_PWD", "DB_PASS"]
    names = [*secret, "OLDPWD", "MY_PATH"]
    env = {name: f"value-{number:02}" for number, name in enumerate(names)} | {"KEY": "short"}
    cli.startup.stderr(" ".join(env.values())).exit(1)
    for name in () if source == "env" else env:
        monkeypatch.setenv(name, env[name])
    given = {"env": env, "inherited": None, "overridden": dict.fromkeys(env)}[source]
    with pytest.raises(CortexError) as caught:
        cortex.session(env=given)
    assert caught.value.stderr == "*** " * len(secret) + "value-09 value-10 short"


@sync_only
def test_a_password_in_a_url_is_secret_whatever_the_variable(cortex, cli, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url := "snowflake://analyst:p@ss:word@account/sales")
    cli.startup.stderr(f"{url} hunter2 http://proxy:8080/a@b").exit(1)
    with pytest.raises(CortexError) as caught:
        cortex.session(env={"A": "http://:hunter2@cache", "B": "http://proxy:8080/a@b"})
    assert caught.value.stderr == "snowflake://analyst:***@account/sales *** http://proxy:8080/a@b"


def test_reprs_are_masked_and_attributes_are_exact(cortex, cli):
    lines, contexts = [], []
    turn = cli.turn().stderr(SECRET).write(f"{SECRET}\n".encode())
    turn.use_tool("Bash", {"command": SECRET}, output=SECRET, decision_reason=SECRET).say(SECRET)
    messages = cortex.messages(
        stderr=lines.append,
        can_use_tool=lambda *args: contexts.append(args[2]) or sdk.Allow(),
        **ENV,
    )
    blocks = [block for each in of_type("assistant", messages) for block in each.content]
    shown = repr([messages, blocks, contexts, pickle.loads(pickle.dumps(messages))])
    assert "hunter2" not in shown
    assert "ResultMessage(subtype='success', is_error=False, result='***'" in shown
    [result] = of_type("result", messages)  # A line of stderr may arrive after it.
    exact = [result.result, result.to_dict()["result"], contexts[0].decision_reason]
    assert [*exact, *lines, of_type("stderr", messages)[0].data] == [SECRET] * 5
    assert b"hunter2" not in pickle.dumps(of_type("system", messages))


def test_logs_and_error_responses_are_masked(cortex, cli, caplog):
    cli.turn().stderr("Note").use_tool("Bash").use_tool("Bash")
    hooks = {"Stop": [sdk.HookMatcher(hooks=[in_turn(KeyError(SECRET))])]}
    guard = in_turn(ValueError(SECRET), {"behavior": SECRET})
    cortex.run(can_use_tool=guard, hooks=hooks, stderr=in_turn(OSError(SECRET)), **ENV)
    assert len(caplog.records) == 4
    assert "Traceback" in caplog.text
    assert "hunter2" not in caplog.text + cli.answers[-1]["error"]


@pytest.mark.parametrize("source", ["refusal", "server", "turn", "output"])
@sync_only
def test_each_kind_of_error_is_masked(cortex, cli, source):
    quoted = f"Bad {json.dumps(SECRET)}"
    if source == "refusal":
        cli.refuse("initialize", quoted)
    elif source == "server":
        cli.answer("mcp_set_servers", {"errors": {"db": {"detail": quoted}}})
    elif source == "turn":
        cli.turn().result("error", errors=[quoted])
    else:
        cli.turn().result(structured_output={SECRET: SECRET})
    with pytest.raises(CortexError, match=r"\*\*\*") as caught:
        cortex.run(mcp_servers={"db": {}}, output_type=dict[str, int], **ENV)
    assert "hunter2" not in f"{traceback.format_exception(caught.value)} {vars(caught.value)}"


@sync_only
def test_cutting_stderr_leaves_no_part_of_a_secret(cortex, cli):
    key = "".join(f"{number:04}" for number in range(1000))
    cli.startup.stderr(key * 3 + "x" * 3000).exit(1)
    with pytest.raises(CortexError) as caught:
        cortex.session(env={"PRIVATE_KEY": key})
    assert caught.value.stderr == "***" + "x" * 3000


def escape_everything(text):
    units = text.encode("utf-16-be").hex(" ", 2).upper().split()
    return "".join(rf"\u{unit}" for unit in units)


ESCAPERS = [
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", r"\/"),
    lambda text: repr(text)[1:-1],
]


@given(
    st.text("ab\\\"'/\n\x07<é😀", min_size=4, max_size=8),
    st.sampled_from([escape_everything, str]),
    st.lists(st.sampled_from(ESCAPERS), max_size=3),
)
def test_a_secret_is_masked_however_it_is_escaped(middle, first, escapers):
    text = first(secret := f"X{middle}Y")
    for escape in escapers:
        text = escape(text)
    assert SecretMasker([secret]).mask(rf"a\tb {text} \u00e9") == r"a\tb *** \u00e9"
