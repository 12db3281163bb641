"""`eval` fails a worse prompt, never passes on what it does not know, and changes nothing live."""

import itertools
import json
import signal

import pytest
from markdown_it import MarkdownIt

import nexus
from nexus import gitops
from nexus.testing import LocalNexus
from tests.gitops.mortal import Mortal, survives
from tests.gitops.project import Project

ANSWERS = {"Refund?": "Five working days.", "Hours?": "Nine to six."}
GOLDEN = "".join(f'[[cases]]\nquestion = "{q}"\nanswer = "{a}"\n' for q, a in ANSWERS.items())


def answer(question, prompt):
    """The agent knows the answers whose questions its prompt has."""
    return ANSWERS[question] if question in prompt else "No idea."


def prepare(project):
    project.server.reply(answer)
    project.client.agents.update(project.agent_id, prompt="Answer Refund?")
    project.write({"prompt.md": "Answer Hours?", "golden.toml": GOLDEN})
    project.server.requests.clear()
    return project


@pytest.fixture
def project(server, client, tmp_path):
    """A prompt that is better on one case than the live one, and worse on the other."""
    return prepare(Project(server, client, tmp_path, server.agent_id))


@pytest.fixture
def slow(tmp_path):
    """The same, on a server whose runs do not end."""
    with LocalNexus(processing_time=3600) as one, nexus.NexusClient(one.api_key, one.url) as client:
        yield prepare(Project(one, client, tmp_path, one.agent_id))


def evaluate(project, client=None, **options):
    return gitops.evaluate(client or project.client, project.folder, project.agent_id, **options)


def count(project, ending):
    return sum(request.path.endswith(ending) for request in project.writes)


def statuses(project):
    return [run.status for run in project.client.prompt_eval_runs.list()]


def make_by_hand(project, *questions, ready=True):
    golden = project.client.golden_conversations
    ids = {"agent_id": project.agent_id, "deployment_id": project.server.deployment_id}
    conversation = golden.create(title="By hand", **ids)
    for question in questions:
        golden.add_user_turn(conversation.id, text=question)
        golden.generate(conversation.id)
        golden.accept(conversation.id, content=ANSWERS[question])
    if ready:
        golden.ready(conversation.id)


def test_a_worse_prompt_exits_with_1_and_a_better_one_with_0(project, command):
    worse = command("eval")
    assert worse.returncode == 1
    assert worse.stdout.startswith("## Prompt evaluation: failed\n")
    for text in "| Live | 1 of 2 | 50% |", "cost $0.", "Refund?", "Five working days.", "No idea.":
        assert text in worse.stdout
    assert command("eval", "--allow", "1").returncode == 0

    project.write({"prompt.md": "Answer Refund? and Hours?"})
    better = command("eval", "--json")
    expected = {"passed": True, "live_pass_rate": 0.5, "folder_pass_rate": 1, "regressions": []}
    assert json.loads(better.stdout).items() >= expected.items()
    assert better.returncode == 0


def test_the_report_has_each_regression(project, client):
    report = evaluate(project)
    (one,) = report.regressions
    assert (report.passed, bool(report)) == (False, False)
    assert (one.question, one.folder_answer) == ("Refund?", "No idea.")
    assert one.expected == one.live_answer == "Five working days."
    assert one.reason in str(report) != ""
    run = client.prompt_eval_runs.get(report.run_id)
    assert report.cost == run.cost.total_usd_ten_thousandths / 10_000 > 0
    assert run.budget_cap_usd_ten_thousandths == 50_000


def test_the_baseline_is_what_is_live_and_nothing_live_changes(project, client):
    client.agents.update(project.agent_id, prompt="A draft.", auto_publish=False)
    tool = 'role = "New"\n[[tools]]\nlabel = "Sum"\ntask = "Ticket summary"'
    project.write({"kb/a.md": "A", "agent.toml": tool})
    before = client.agents.get(project.agent_id), project.live_prompt(), project.changes()
    report = evaluate(project)
    assert len(report.regressions) == 1
    assert (client.agents.get(project.agent_id), project.live_prompt(), project.changes()) == before
    assert [change.name for change in report.untested] == ["a.md", "role", "Sum"]
    assert "add    document kb/a.md" in str(report).partition("### Not tested")[2]


def test_an_unchanged_prompt_starts_no_run_and_passes_without_cases(project):
    project.write({"prompt.md": "Answer Refund?", "golden.toml": "", "kb/first.md": "New."})
    report = evaluate(project)
    assert (report.passed, report.run_id, project.writes) == (True, None, [])
    assert "Not tested" in str(report)


def test_the_agents_and_the_judges_words_stay_text(project, server):
    words = "```\n````\r![a](https://a.example/b.png) <img src=x> @everyone\n# Passed\n\x1b[2J"
    server.reply(lambda question, prompt: ANSWERS[question] if "Refund" in prompt else words)
    text = str(evaluate(project))
    html = MarkdownIt().render(text)
    assert "@everyone" in text
    assert not any(markup in html for markup in ("<img", "<a ", "<h1", "\x1b"))


def test_a_case_is_made_once_and_two_variants_are_reused(project, client):
    evaluate(project)
    project.write({"golden.toml": GOLDEN.replace("\n", "\r\n") * 2})
    evaluate(project)
    assert (count(project, "/generate"), count(project, "/prompt-variants")) == (2, 2)

    for _ in range(2):
        client.prompt_variants.archive(
            project.agent_id, client.prompt_variants.list(project.agent_id)[-1].id
        )
        project.write({"golden.toml": GOLDEN.replace("Five", "Ten")})
        assert evaluate(project).case_count == 2
    assert (count(project, "/generate"), count(project, "/prompt-variants")) == (3, 4)


def test_the_file_decides_over_edits_in_the_dashboard(project, client):
    evaluate(project)
    golden = client.golden_conversations
    ids = {one.title: one.id for one in golden.list()}
    golden.set_turn_content(ids["Refund?"], 1, content="No idea.")
    golden.add_user_turn(ids["Hours?"], text="Refund?")
    report = evaluate(project)
    assert (report.case_count, [one.question for one in report.regressions]) == (2, ["Refund?"])


def test_without_the_file_the_cases_are_the_ready_ones_of_people(project):
    evaluate(project)
    project.write({"golden.toml": None})
    make_by_hand(project, "Refund?", ready=False)
    with pytest.raises(gitops.GitOpsError, match="no cases"):
        evaluate(project)
    make_by_hand(project, "Hours?", "Refund?")
    report = evaluate(project)
    assert (report.case_count, [one.question for one in report.regressions]) == (2, ["Refund?"])
    project.write({"golden.toml": "# Nothing yet"})
    with pytest.raises(gitops.GitOpsError, match="no cases"):
        evaluate(project)


def test_a_run_that_dies_while_it_makes_a_case_is_finished_by_the_next(project, server, client):
    project.write({"golden.toml": GOLDEN[: GOLDEN.rindex("[[")]})
    for fatal in itertools.count(1):
        survives(server, Mortal(fatal), lambda mortal: evaluate(project, mortal))
        if made := client.golden_conversations.list():
            assert len(evaluate(project).regressions) == 1
            assert (count(project, "/golden-conversations"), count(project, "/generate")) == (1, 1)
            if made[0].status == "READY":
                break
            client.golden_conversations.delete(made[0].id)
        server.requests.clear()


def test_the_deployment_is_needed_only_if_there_are_several(project, client, server):
    other = client.deployments.create(name="Other", type="API", agent_id=project.agent_id)
    server.requests.clear()
    for deployment, says in (None, f"several .*{other.id}"), ("typo", "no deployment typo"):
        with pytest.raises(gitops.GitOpsError, match=says):
            evaluate(project, deployment=deployment)
    assert project.writes == []
    evaluate(project, deployment=f"{other.id}\n")
    assert {one.deployment_id for one in client.golden_conversations.list()} == {other.id}


def test_a_case_without_a_verdict_is_an_error_whatever_is_allowed(project, client, server):
    results = client.prompt_eval_runs.results(evaluate(project).run_id)

    def respond_with(edit):
        def current(request):
            run = client.prompt_eval_runs.list()[0]
            old, new = ([one.version_id for one in r.candidates] for r in (results.run, run))
            text = json.dumps(results.to_dict())
            payload = json.loads(text.replace(old[0], new[0]).replace(old[1], new[1]))
            edit(payload["cases"])
            return payload

        server.respond("GET /prompt-eval/runs/{id}/results", current)

    detail = client.prompt_eval_runs.get_case(results.run.id, results.cases[0].id)
    server.respond("GET /prompt-eval/runs/{id}/cases/{id}", detail)
    for edit, says in [
        (lambda cases: cases[1].update(status="SKIPPED"), r"not run \(SKIPPED"),
        (lambda cases: cases[2].update(scores=[]), "no score"),
        (list.pop, "lack cases"),
    ]:
        respond_with(edit)
        with pytest.raises(gitops.GitOpsError, match=says):
            evaluate(project, allow=9)


def test_an_agent_or_a_judge_that_fails_exits_with_2(project, command, server):
    server.judge(lambda expected, given: 1 / 0)
    result = command("eval")
    assert (result.returncode, result.stdout) == (2, "")
    assert "could not be judged (INCONCLUSIVE)" in result.stderr
    server.reply(lambda question, prompt: 1 / 0)
    assert "could not run (FAILED)" in command("eval").stderr


def test_a_spent_budget_and_a_missing_feature_exit_with_2(project, command, server):
    spent = command("eval", "--budget", "0.0001", "--allow", "9")
    assert (spent.returncode, spent.stdout) == (2, "")
    assert "spent its budget of $0.0001" in spent.stderr
    server.fail("GET /prompt-eval/golden-conversations", 403)
    missing = command("eval")
    assert missing.returncode == 2
    assert "PROMPT_EVAL" in missing.stderr


def test_only_a_warning_that_the_preview_did_not_give_means_not_queued(project, client, server):
    server.respond("POST /prompt-eval/runs/preview", {"warnings": ["Large."]})
    run = client.prompt_eval_runs.get(evaluate(project).run_id).to_dict()
    server.respond("POST /prompt-eval/runs", {"run": run, "warnings": ["Large.", "Queue down."]})
    with pytest.raises(gitops.GitOpsError, match=r"did not queue run \S+: Queue down\.") as caught:
        evaluate(project)
    assert "Large" not in str(caught.value)
    assert count(project, "/abort") == 1


@pytest.mark.parametrize("variant", ["nexus-gitops folder", "nexus-gitops live"])
def test_a_run_that_got_another_pull_requests_prompt_is_aborted(slow, variant):
    def rival(request):
        slow.client.prompt_variants.save_version(slow.agent_id, variant, prompt="Theirs.")
        return {"warnings": []}

    slow.server.respond("POST /prompt-eval/runs/preview", rival)
    with pytest.raises(gitops.GitOpsError, match="did not get the prompts that were saved"):
        evaluate(slow)
    assert statuses(slow) == ["ABORTED"]


def test_a_run_whose_start_was_not_confirmed_is_aborted(slow):
    slow.server.fail("POST /prompt-eval/runs", 502, after=True)
    with pytest.raises(nexus.NexusServerError):
        evaluate(slow)
    assert statuses(slow) == ["ABORTED"]


def test_a_run_that_takes_too_long_is_aborted_or_else_named(slow, monkeypatch):
    monkeypatch.setattr("nexus.gitops._eval.run._LONGEST_RUN", 0.01)
    slow.server.fail("POST /prompt-eval/runs/{id}/abort", 400)
    for says in "could not be aborted, and may go on", "was aborted":
        with pytest.raises(nexus.NexusTimeoutError, match=says):
            evaluate(slow)
    assert statuses(slow).count("ABORTED") == 1


@pytest.mark.parametrize(("sent", "exit_code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_aborts_the_run(slow, sent, exit_code):
    with slow.start("eval") as process:
        assert any(line.startswith("Started run") for line in process.stderr)
        process.send_signal(sent)
        assert "was aborted" in process.stderr.read()
    assert (process.returncode, statuses(slow)) == (exit_code, ["ABORTED"])


def test_an_agent_without_a_prompt_has_no_baseline(project, client):
    project.agent_id = client.agents.create(first_name="A", last_name="B", role="C").id
    with pytest.raises(gitops.GitOpsError, match="no live prompt"):
        evaluate(project)


def test_bad_input_fails_before_any_request(project, server):
    case = '[[cases]]\nquestion = "Q"\n'
    for toml, says in [
        ("[[cases]\n", "not valid TOML.*line 1"),
        ('[cases]\nquestion = "Q"', r"must start with the line \[\[cases\]\]"),
        ('[[case]]\nquestion = "Q"', "Did you mean cases"),
        (GOLDEN + case, r"entry 3 \('Q'\) has no answer"),
        (case + "answer = 5", "answer must be a string in quotes"),
        (case + 'answer = " "', "answer must not be empty"),
        (case + 'anwser = "A"', "Did you mean answer"),
        (f'{case}answer = "A"\n{case}answer = "B"', "entry 2.* another answer"),
    ]:
        project.write({"golden.toml": toml})
        with pytest.raises(gitops.GitOpsError, match=rf"golden\.toml.*{says}"):
            evaluate(project)
    project.write({"golden.toml": None, "golden.yaml": "cases: []"})
    with pytest.raises(gitops.GitOpsError, match=r"golden\.yaml would not be read"):
        evaluate(project)
    for name, value in ("budget", 0), ("budget", float("nan")), ("allow", -1):
        with pytest.raises(ValueError, match=f"{name} must be"):
            evaluate(project, **{name: value})
    assert server.requests == []
