"""`[[tools]]` manages the tools that it lists, and only the keys that it gives."""

import pytest

from nexus import NexusServerError, gitops

ORDER = {"order": {"type": "string"}}
BOTH = ORDER | {"reason": {"type": "string"}}
PLUGIN = {
    "toolId": "tool-gmail",
    "action": "gmail-send-email",
    "toolCredentialId": "credential-gmail",
    "parameters": {"to": {"handler": "manual", "value": "s3cret"}},
}
TOOL, PROMPT = ("tool", "update", "Refund"), ("prompt", "update", "prompt.md")


@pytest.fixture
def refunds(server):
    return server.workflow(str, name="Refunds", input_schema=BOTH)


@pytest.fixture
def entry(applied, refunds):
    """Write an `agent.toml` with one tool, labelled "Refund"."""

    def entry(*lines):
        applied.write({"agent.toml": "\n".join(["[[tools]]", 'label = "Refund"', *lines])})
        applied.server.requests.clear()

    return entry


def add_tool(project, label="Refund", type="PLUGIN", config=PLUGIN, **more):
    more = {"agent_input_schema": {}} | more
    tools = project.client.agents.tools
    return tools.create(project.agent_id, label=label, type=type, config=config, **more)


def test_each_kind_of_target_is_found_by_its_exact_name(applied, server, client, refunds):
    server.workflow(str, name="Refunds (old)")
    task, collection = server.task(str, name="Sum"), client.skills.create_collection(name="faq")
    applied.write(
        {
            "agent.toml": """
                [[tools]]
                label = "Refund"
                description = "Once confirmed."
                workflow = "Refunds"
                [[tools]]
                label = "Sum up"
                task = " Sum "
                fire_and_forget = true
                [[tools]]
                label = "Search"
                collection = "faq"
                config.instructions = "First."
                [[tools]]
                label = "Mail"
                type = "PLUGIN"
                config = { toolId = "tool-gmail" }
            """
        }
    )
    labels = ["Refund", "Sum up", "Search", "Mail"]
    assert applied.changes() == [*(("tool", "add", label) for label in labels), PROMPT]
    applied.apply()
    assert [
        (one.type, one.config, one.agent_input_schema) for one in map(applied.tool, labels)
    ] == [
        ("WORKFLOW", {"workflowId": refunds}, BOTH),
        ("TASK", {"toolId": task}, {}),
        ("COLLECTION", {"collectionId": collection.id, "instructions": "First."}, {}),
        ("PLUGIN", {"toolId": "tool-gmail"}, {}),
    ]
    assert applied.tool("Refund").description == "Once confirmed."
    assert applied.tool("Sum up").fire_and_forget
    assert applied.writes[-1].path.endswith("/versions")
    assert not applied.plan()


def test_only_the_given_keys_are_compared_and_sent(applied, entry):
    add_tool(applied, description="By hand.")
    entry("is_active = false")
    assert "Refund (is_active: True -> False)" in str(applied.plan())
    applied.apply()
    assert applied.writes[0].json == {"isActive": False}
    assert not applied.plan()


def test_a_label_that_looks_the_same_is_the_same(applied):
    add_tool(applied, label="Café au lait ")
    applied.write({"agent.toml": '[[tools]]\nlabel = "Cafe\u0301\u00a0au  lait"'})
    plan = applied.plan()
    assert ([one for one in plan.changes if one.kind == "tool"], plan.unmanaged) == ([], [])


def test_config_is_merged_over_the_live_one_and_never_shown(applied, entry):
    add_tool(applied)
    entry('config.parameters.subject = { handler = "manual", value = "s3cret" }')
    assert "Refund (config.parameters)" in str(applied.plan())
    assert "s3cret" not in str(applied.plan())
    applied.apply()
    parameters = dict.fromkeys(["to", "subject"], PLUGIN["parameters"]["to"])
    assert applied.tool("Refund").config == PLUGIN | {"parameters": parameters}
    assert not applied.plan()


def test_a_tool_that_is_pointed_elsewhere_gets_that_targets_inputs(applied, entry, server, refunds):
    add_tool(applied, config=PLUGIN | {"instructions": "Ask."})
    returns = server.workflow(str, name="Returns", input_schema=ORDER)
    for line, config, schema in [
        ('workflow = "Refunds"', {"workflowId": refunds}, BOTH),
        (f'config.workflowId = "{returns}"', {"workflowId": returns}, ORDER),
        ('workflow = "Refunds"\nagent_input_schema = {}', {"workflowId": refunds}, {}),
        ('task = "Ticket summary"', {"toolId": "skill-task"}, {}),
    ]:
        entry(line)
        assert applied.apply()[0].kind == "tool"
        tool = applied.tool("Refund")
        assert (tool.config, tool.agent_input_schema) == (config | {"instructions": "Ask."}, schema)
        assert not applied.plan()


@pytest.mark.parametrize(
    ("schema", "changes"),
    [
        ("", []),
        ("agent_input_schema = {}", []),
        ('agent_input_schema.order.type = "string"', []),
        ('agent_input_schema = { type = "object", properties.order.type = "string" }', []),
        ('agent_input_schema = { required = [], properties.order.type = "string" }', []),
        ('agent_input_schema.reason.type = "string"', [TOOL]),
    ],
)
def test_schemas_are_compared_flat(applied, entry, schema, changes):
    entry('workflow = "Refunds"', 'agent_input_schema.order.type = "string"')
    applied.apply()
    entry('workflow = "Refunds"', schema)
    assert applied.changes() == changes
    applied.apply()
    assert not applied.plan()


def test_a_tool_that_is_no_longer_listed_stays(applied, entry):
    entry('workflow = "Refunds"')
    applied.apply()
    applied.write({"agent.toml": ""})
    plan = applied.plan()
    assert (plan.changes, plan.unmanaged) == ([], [("tool", "Refund")])


@pytest.mark.parametrize(
    ("route", "after"), [("POST /agents/{id}/tools", True), ("POST /agents/{id}/versions", False)]
)
def test_a_run_that_dies_after_it_made_a_tool_is_finished(applied, entry, server, route, after):
    entry('workflow = "Refunds"')
    server.fail(route, 502, after=after)
    with pytest.raises(NexusServerError):
        applied.apply()
    assert applied.changes() == [PROMPT]
    applied.apply()
    assert not applied.plan()


@pytest.mark.parametrize(("text", "changes"), [("Use @refund.", [PROMPT]), ("No refund.", [])])
def test_a_prompt_of_people_is_saved_again_only_for_a_mention(
    applied, entry, client, text, changes
):
    client.agents.update(applied.agent_id, prompt=f"{text}\n\n%%gitops-{applied.agent_id}%%")
    applied.write({"prompt.md": text})
    entry('workflow = "Refunds"')
    assert applied.changes() == [("tool", "add", "Refund"), *changes]


@pytest.mark.parametrize("is_published", [True, False])
def test_a_run_that_dies_before_it_saves_a_prompt_of_people_is_finished(
    project, client, server, is_published
):
    versions = client.agents.versions
    first = versions.create_checkpoint(project.agent_id, prompt="Use @sum.", description="By Ada")
    if not is_published:
        project.agent_id = client.agents.duplicate(project.agent_id).id
    project.write({"kb/hours.md": None, "kb/faq/refunds.md": None, "prompt.md": "Use @sum."})
    project.write({"agent.toml": '[[tools]]\nlabel = "Sum"\ntask = "Ticket summary"'})
    server.fail("POST /agents/{id}/tools", 502, after=True)
    with pytest.raises(NexusServerError):
        project.apply()
    assert project.changes() == [PROMPT]
    project.apply()
    assert not project.plan()
    assert versions.get(server.agent_id, first.id).description.startswith("By Ada")


def test_what_cannot_be_resolved_fails_before_any_write(applied, entry, server, client):
    draft = client.workflows.create(name="Draft")
    for _ in range(2):
        server.task(str, name="Twice")
    for line, says in [
        ('workflow = "refund"', r"no workflow is named 'refund'\. Did you mean 'Refunds'"),
        ('task = "Refunds"', "no task is named 'Refunds'"),
        ('collection = "faq"', "no collection is named 'faq'"),
        ('task = "Twice"', "2 tasks are named 'Twice'"),
        ('workflow = "Draft"', "the workflow 'Draft' is not published"),
        (f'type = "WORKFLOW"\nconfig.workflowId = "{draft.id}"', "'Draft' is not published"),
        ('type = "WORKFLOW"\nconfig.workflowId = "gone"', "no workflow has the id gone"),
        ('workflow = "Refunds"\nagent_input_schema.x = {}', "the workflow has no input 'x'"),
        ("is_active = false", "no such tool, so the entry needs a workflow"),
        ('type = "PLUGIN"', "or else a type and config.toolId"),
    ]:
        entry(line)
        applied.refuses(rf"agent\.toml, \[\[tools\]\] entry 1 \('Refund'\): .*{says}")


def test_a_doubled_label_and_a_memory_tool_are_refused(applied, entry, server):
    add_tool(applied)
    tool = add_tool(applied)
    entry("is_active = false")
    applied.refuses("the agent has 2 tools with this label")
    server.respond("GET /agents/{id}/tools", [tool.to_dict() | {"type": "MEMORY"}])
    applied.refuses("MEMORY tool cannot be written")


def test_a_bad_entry_is_refused_before_any_request(applied, server):
    start = '[[tools]]\nlabel = "A"\n'
    for toml, says in [
        ('[tools]\nlabel = "A"', r"must start with the line \[\[tools\]\]"),
        ('tools = ["A"]', r"must start with the line \[\[tools\]\]"),
        ('[[tool]]\nlabel = "A"', "Did you mean tools"),
        (start + '[[tools]]\ntask = "B"', "entry 2 needs a label"),
        (start + '[[tools]]\nlabel = "A "', "entry 2.* same label"),
        (start + 'task = " "', "task must not be empty"),
        (start + 'role = "After the tools"', r"entry 1 \('A'\) has the unknown key role"),
        (start + 'is_active = "false"', "is_active must be true or false"),
        (start + 'type = "MEMORY"', "type must be one of 'WORKFLOW'"),
        (start + 'task = "B"\nworkflow = "C"', "has both workflow and task"),
        (start + 'task = "B"\nconfig.toolId = "C"', "has both task and config.toolId"),
        (start + 'task = "B"\ntype = "PLUGIN"', "names a task, but its type is PLUGIN"),
        (start + 'config.workflow_id = "C"', "Did you mean workflowId"),
        (start + "config.parameters.a.value = 2026-01-01", "must be JSON"),
        (start + "agent_input_schema.properties.a = {}", 'needs type = "object"'),
    ]:
        applied.write({"agent.toml": toml})
        with pytest.raises(gitops.GitOpsError, match=rf"agent\.toml.*{says}"):
            applied.plan()
    assert server.requests == []
