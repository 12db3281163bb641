"""Where the collection's line goes, and what the diff of a prompt shows."""

import re

import pytest


def section(name, specific, **tabs):
    head = f'::: section: name="{name}", deploymentSpecific={str(specific).lower()} :::'
    return "\n".join([head, *(f"::: tab: {tab} :::\n{text}" for tab, text in tabs.items())])


FOR_ALL = section("Role", False, NEXUS="Be kind.")
BY_CHANNEL = section("Style", True, EMBED="Use lists.", WHATSAPP="Be short.")


def sent(project):
    return project.writes[-1].json["prompt"].replace(f"gitops-{project.agent_id}", "ID")


def diff(project):
    return re.findall(r"^[-+](?![-+]{2} ).*", str(project.plan()), re.MULTILINE)


@pytest.mark.parametrize(
    ("prompt", "published"),
    [
        ("Facts:\n%%kb%%\nBe kind.", "Facts:\n%%ID%%\nBe kind."),
        ("Facts:\r\n  %%KB%% \r\nBe kind.", "Facts:\n%%ID%%\nBe kind."),
        ("Facts:\n%%gitops-AGENT%%\nBe kind.", "Facts:\n%%ID%%\nBe kind."),
        ("Never say %%kb%%.\n%%other%%", "Never say %%kb%%.\n%%other%%\n\n%%ID%%"),
        (f"{BY_CHANNEL}\n{FOR_ALL}", f"{BY_CHANNEL}\n{FOR_ALL}\n\n%%ID%%"),
        (
            section("Facts", True, EMBED="%%kb%%", WHATSAPP="%%kb%%"),
            section("Facts", True, EMBED="%%ID%%", WHATSAPP="%%ID%%"),
        ),
    ],
)
def test_the_line_goes_where_the_author_put_it_or_else_last(project, prompt, published):
    project.write({"prompt.md": prompt.replace("AGENT", project.agent_id)})
    project.apply()
    assert sent(project) == published
    assert not project.plan()


@pytest.mark.parametrize("prompt", [f"{FOR_ALL}\n{BY_CHANNEL}", "Hi.\n::: tab: SLACK :::\nYo."])
def test_after_one_channels_tab_the_line_gets_a_section_for_all(project, prompt):
    project.write({"prompt.md": prompt})
    project.apply()
    added = r"\n\n::: section: .*deploymentSpecific=false.* :::\n::: tab: NEXUS :::\n%%ID%%"
    assert re.fullmatch(re.escape(prompt) + added, sent(project))
    assert not project.plan()


@pytest.mark.parametrize("line", ["%%kb%%", "%%gitops-AGENT%%"])
def test_without_documents_the_line_is_dropped(project, line):
    project.write({"kb/hours.md": None, "kb/faq/refunds.md": None, "prompt.md": "%%kb%%"})
    project.refuses("has only the collection's line")
    project.write({"prompt.md": f"One.\n{line}\nTwo.".replace("AGENT", project.agent_id)})
    project.apply()
    assert sent(project) == "One.\nTwo."


@pytest.mark.parametrize(
    ("prompt", "line"),
    [
        ("%%kb%%\nHi.\n%%kb%%", 3),
        (f"{FOR_ALL}\n%%kb%%\n{BY_CHANNEL}\n%%kb%%", 10),
        (section("Facts", True, **{"API+EMBED": "%%kb%%", "EMBED": "%%kb%%"}), 5),
    ],
)
def test_no_channel_gets_the_line_twice(project, prompt, line):
    project.write({"prompt.md": prompt})
    project.refuses(rf"prompt\.md, line {line}: .* only once for each channel")


def test_the_line_comes_with_the_documents(project, client):
    project.write({"kb/hours.md": None, "kb/faq/refunds.md": None})
    project.apply()
    assert project.live_prompt() == "Be brief.\nBe kind."
    assert list(client.skills.list_collections(search="gitops")) == []

    project.write({"kb/hours.md": "Nine."})
    marker = f"%%gitops-{project.agent_id}%%"
    assert f"prompt.md (the line {marker} is added)" in str(project.plan())
    project.apply()
    project.write({"prompt.md": project.live_prompt()})  # as if copied from the dashboard
    assert not project.plan()


@pytest.mark.parametrize(
    ("live", "wanted", "changed"),
    [
        ("Hi.\n::: tab: WHATSAPP :::", "Hi.", ["-::: tab: WHATSAPP :::"]),
        (FOR_ALL, "Be kind.", [f"-{line}" for line in FOR_ALL.split("\n")[:2]]),
        ("Be kind.", FOR_ALL, [f"+{line}" for line in FOR_ALL.split("\n")[:2]]),
        (
            BY_CHANNEL,
            BY_CHANNEL.replace("EMBED", "SLACK"),
            ["-::: tab: EMBED :::", "+::: tab: SLACK :::"],
        ),
    ],
)
def test_the_diff_shows_each_section_and_tab_that_comes_or_goes(project, live, wanted, changed):
    project.client.agents.update(project.agent_id, prompt=live)
    project.write({"prompt.md": wanted, "kb/hours.md": None, "kb/faq/refunds.md": None})
    assert diff(project) == changed


def test_the_diff_shows_a_line_that_moves(applied):
    applied.write({"prompt.md": "Be brief.\n%%kb%%\nBe kind."})
    assert diff(applied) == ["+%%kb%%"]


def test_a_prompt_that_the_service_rewrote_is_no_change(applied, client, server):
    (version,) = client.agents.versions.list(applied.agent_id, type="CHECKPOINT")
    server.respond("GET /agents/{id}/versions/{id}", {**version.to_dict(), "prompt": "Rewritten"})
    assert not applied.plan()


def test_a_prompt_that_people_saved_is_no_change_if_it_reads_the_same(applied, client):
    client.agents.update(applied.agent_id, prompt=applied.live_prompt().replace("\n", "\r\n"))
    assert not applied.plan()
    client.skills.delete_collection(applied.collection.id)
    assert ("prompt", "update", "prompt.md") in applied.changes()
