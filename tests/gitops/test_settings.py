"""`agent.toml` manages the settings that it gives, and no others."""

import pytest

from nexus import gitops

MODEL = {"model_name": "m1", "model_provider": "ANTHROPIC", "temperature": 0.5}


@pytest.fixture
def configured(applied, client):
    client.agents.update(applied.agent_id, model_config=MODEL | {"thinking_level": "high"})
    applied.server.requests.clear()
    return applied


def test_only_the_settings_that_differ_are_sent(applied):
    applied.write({"agent.toml": 'role = "Support"\ntags = "a,b"\nbio = ""\n'})
    applied.apply()
    assert [request.json for request in applied.writes] == [{"tags": "a,b"}]


def test_every_keyword_can_be_set_and_is_then_no_change(applied):
    texts = "first_name last_name role short_bio bio tags gender playground_first_message"
    lines = [f'{key} = """Zoë\r\n{key}\r\n"""' for key in texts.split()]
    lines += ['model = "GPT_4"', 'model_name = "m2"', "[model_config]", "temperature = 1"]
    applied.write({"agent.toml": "\r\n".join(lines).encode("utf-8-sig")})
    assert len(applied.apply()) == 11
    assert applied.client.agents.get(applied.agent_id).bio == "Zoë\nbio\n"
    assert not applied.plan()


@pytest.mark.parametrize(
    ("toml", "changed"),
    [
        ("[model_config]\ntemperature = 0", {"temperature": 0}),
        ('model_name = "m2"', {"modelName": "m2"}),
        (
            'model_name = "m2"\nmodel_provider = "KIMI"',
            {"modelName": "m2", "modelProvider": "KIMI"},
        ),
        ('model_name = "m2"\nmodel_config.temperature = 1', {"modelName": "m2", "temperature": 1}),
    ],
)
def test_model_settings_that_are_not_given_are_kept(configured, client, toml, changed):
    before = client.agents.get(configured.agent_id).model_config.to_dict()
    configured.write({"agent.toml": toml})
    configured.apply()
    assert client.agents.get(configured.agent_id).model_config.to_dict() == before | changed
    assert not configured.plan()


def test_only_the_given_model_settings_are_compared(configured):
    configured.write({"agent.toml": '[model_config]\nmodel_name = "m1"\ntemperature = 0.5'})
    assert not configured.plan()
    configured.write({"agent.toml": '[model_config]\nmodel_name = "m1"\ntemperature = 0.2'})
    assert str(configured.plan()) == "update setting  model_config (temperature: 0.5 -> 0.2)"


@pytest.mark.parametrize(
    ("toml", "custom"),
    [
        ('model_name = "m1"', None),
        ('model = "GPT_4"', None),
        ('model_config.model_name = "m2"', None),
        ('model_config.custom_model_id = ""', None),
        ('model_name = "m2"\nmodel_config.custom_model_id = "c1"', "c1"),
        ("model_config.temperature = 1", "c1"),
    ],
)
def test_naming_a_model_detaches_a_custom_one(applied, client, toml, custom):
    client.agents.update(applied.agent_id, model_config=MODEL | {"custom_model_id": "c1"})
    applied.write({"agent.toml": toml})
    assert ("custom_model_id: 'c1' -> " in str(applied.plan())) == (custom is None)
    applied.apply()
    config = client.agents.get(applied.agent_id).model_config.to_dict()
    assert config.get("customModelId", "left out") == (custom or "left out")
    assert "temperature" in config
    assert not applied.plan()


def test_a_model_setting_that_this_release_does_not_know_is_kept(configured, client, server):
    agent = client.agents.get(configured.agent_id).to_dict()
    agent["modelConfig"]["topK"] = 3
    server.respond("GET /agents/{id}", agent)
    configured.write({"agent.toml": "model_config.temperature = 0.2"})
    configured.apply()
    assert configured.writes[0].json == {"modelConfig": agent["modelConfig"] | {"temperature": 0.2}}


def test_an_agent_without_a_model_needs_a_whole_one(applied, client, server):
    agent = client.agents.get(applied.agent_id).to_dict()
    server.respond("GET /agents/{id}", agent | {"modelConfig": None})
    applied.write({"agent.toml": "model_config.temperature = 0.2"})
    with pytest.raises(gitops.GitOpsError, match=r"agent\.toml.*model_name and model_provider"):
        applied.plan()


@pytest.mark.parametrize(
    ("toml", "says"),
    [
        ("role = Support", r"not valid TOML.*line 1"),
        ("role = “Support”", r"not valid TOML.*line 1"),
        ("role = " + "[" * 5000, "nested too deeply"),
        ('shortBio = "x"', "unknown key shortBio. Did you mean short_bio?"),
        ('zzz = "x"', "unknown key zzz. The keys are first_name, "),
        ('agent_id = "x"', "unknown key agent_id"),
        ('prompt = "x"', "cannot set prompt"),
        ("auto_publish = false", "cannot set auto_publish"),
        ("role = 5", "role must be a string in quotes, not 5"),
        ('tags = ["a"]', "tags must be a string"),
        ("bio = 2026-01-01", "bio must be a string"),
        ('role = " "', "role must not be empty"),
        ('model = "gpt"', "model must be one of 'DEFAULT'"),
        ('model_provider = "anthropic"', "must be one of .*'ANTHROPIC'"),
        ('model_config = "x"', "model_config must be a table"),
        ('[model_config]\nrole = "x"', "unknown key model_config.role"),
        ('model_config.temperature = "0.5"', "temperature must be a number, not '0.5'"),
        ("model_config.temperature = true", "temperature must be a number"),
        ("model_config.temperature = nan", "temperature must be a number"),
        ('model_name = "a"\nmodel_config.model_name = "b"', "model_config.model_name differ"),
        ('role = "é"'.encode("cp1252"), "not UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_file_is_refused_before_any_request(project, server, toml, says):
    project.write({"agent.toml": toml})
    with pytest.raises(gitops.GitOpsError, match=rf"agent\.toml.*{says}"):
        project.plan()
    assert server.requests == []
