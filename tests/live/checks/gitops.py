"""What `nexus.gitops` relies on."""

import contextlib
import tempfile
from pathlib import Path

from nexus import gitops
from tests.live.account import Inconclusive
from tests.live.checks import eventually, status_of

TABS = """\
::: section: name="Channels", deploymentSpecific=true, readonly=false, hidden=false, defaultConfig=false :::
::: tab: EMBED+API :::
Answer in English.
::: tab: WHATSAPP :::
Answer in Welsh.
"""  # noqa: E501


@contextlib.contextmanager
def folder_with(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        yield folder


def live_version(account):
    [live] = (
        one for one in account.client.agents.versions.list(account.agent_id) if one.is_production
    )
    return live


def check_versions(account):
    """A checkpoint keeps its description, gets a section, and is the draft but not live."""
    agents, live = account.client.agents, live_version(account)
    saved = agents.versions.create_checkpoint(
        account.agent_id, prompt="Be brief.", description=account.tag, auto_publish=False
    )
    assert agents.versions.get(account.agent_id, saved.id).description == account.tag
    section, tab, text = filter(None, agents.get(account.agent_id).prompt.splitlines())
    assert section.startswith('::: section: name=""')
    assert (tab, text) == ("::: tab: NEXUS :::", "Be brief.")
    assert live_version(account).id == live.id


def check_tabs(account):
    """A channel gets only the tabs that name it."""
    client, chat = account.client, account.new_chat()
    client.agents.versions.create_checkpoint(account.agent_id, prompt=TABS, auto_publish=True)
    chat.send("Say hello.")
    traces = eventually(lambda: client.tracing.list_traces(conversation_id=chat.chat_id).data)
    generations = [
        one for trace in traces for one in client.tracing.get_trace(trace.id).generations
    ]
    prompts = str([client.tracing.get_generation(one.id).system_prompt for one in generations])
    assert "Answer in English." in prompts
    assert "Answer in Welsh." not in prompts


def check_tool_config(account):
    """A tool's `config` is strict, and an update of it needs `type`."""
    tools, agent = account.client.agents.tools, account.agent_id
    fields = {"label": "Strict", "type": "TASK", "agent_input_schema": {}}
    assert status_of(tools.create, agent, **fields, config={"taskId": account.task_id}) == 400
    tool = tools.create(agent, **fields, config={"toolId": account.task_id})
    assert tool.config["toolId"] == account.task_id
    assert status_of(tools.update, agent, tool.id, config=tool.config) == 400


def check_apply(account):
    """A prompt, settings, tools and documents plan as unchanged once applied, and once pulled."""
    client, agent = account.client, account.agent_id
    tool = (
        f'[[tools]]\nlabel = "Ping"\nworkflow = "{client.workflows.get(account.workflow_id).name}"'
    )
    account.will_create("collections", "documents")
    for hours in "We open at nine.", "We open at ten.":
        files = {"prompt.md": "Use snake_case.", "agent.toml": f'role = "Check"\n{tool}'}
        with folder_with(files | {"kb/hours.md": hours}) as folder:
            assert gitops.plan(client, folder, agent).apply()
            assert not gitops.plan(client, folder, agent)
    assert len(list(client.documents.list(search=agent))) == 1
    with folder_with({"kb/hours.md": hours}) as folder:
        gitops.pull(client, folder, agent)
        assert not gitops.plan(client, folder, agent)


def check_variants(account):
    """Saving in a variant publishes nothing, and an archived variant takes no version."""
    variants, agent, live = account.client.prompt_variants, account.agent_id, live_version(account)
    variant = variants.create(agent, name="Archived")
    variants.save_version(agent, variant.id, prompt="Be kind.")
    assert live_version(account).id == live.id
    variants.archive(agent, variant.id)
    assert variant.id in [one.id for one in variants.list(agent, include_archived=True)]
    assert status_of(variants.save_version, agent, variant.id, prompt="Be rude.") == 409


def check_evaluate(account):
    """Two prompts are judged on a golden case that keeps its description; the live one stays."""
    live, deployment = live_version(account), account.deployment_id
    case = '[[cases]]\nquestion = "Say hello."\nanswer = "Hello."'
    with folder_with({"prompt.md": "Be cheerful.", "golden.toml": case}) as folder:
        list_runs(account)
        gitops.evaluate(account.client, folder, account.agent_id, budget=0.5, deployment=deployment)
    assert list_runs(account)[0].status == "COMPLETED"
    [golden] = account.client.golden_conversations.list(agent_id=account.agent_id)
    assert "sha256:" in golden.description
    assert live_version(account).id == live.id


def check_abort(account):
    """A run that is aborted says so."""
    client, runs = account.client, account.client.prompt_eval_runs
    list_runs(account)
    golden = client.golden_conversations.list(agent_id=account.agent_id)
    cases = [one.id for one in golden if one.agent_id == account.agent_id]
    if not cases:
        raise Inconclusive("no golden case was made")
    account.script("Hello.", hold_after=0)
    started = runs.create(
        conversation_ids=cases, variants=["main"], budget_cap_usd_ten_thousandths=5000
    )
    if (
        status_of(runs.abort, started.run.id) != 200
        and runs.get(started.run.id).status == "COMPLETED"
    ):
        raise Inconclusive("the run ended before the abort")
    assert eventually(lambda: runs.get(started.run.id).abort_reason) == "USER_REQUESTED"


def list_runs(account):
    """The agent's runs. Without the feature `PROMPT_EVAL` this is a 403, before any is made."""
    runs = account.client.prompt_eval_runs.list(agent_id=account.agent_id)
    account.will_create("runs", "golden conversations")
    return runs
