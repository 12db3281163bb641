"""Variants, golden conversations, and the runs that score one on the other."""

import threading

import pytest

GOLDEN = "/prompt-eval/golden-conversations"
RUNS = "/prompt-eval/runs"
TABS = """::: section: name="All", deploymentSpecific=false :::
::: tab: NEXUS :::
everyone
::: section: name="Channels", deploymentSpecific=true :::
::: tab: EMBED+API :::
web
::: tab: WHATSAPP :::
phone
"""


@pytest.fixture
def variants(api, server):
    """The agent says its prompt's last line. Main is right, and the variant `Worse` is not."""
    server.reply(lambda text, prompt: prompt.splitlines()[-1])
    api(f"PATCH /agents/{server.agent_id}", {"prompt": "It takes five working days."})
    path = f"/agents/{server.agent_id}/prompt-variants"
    api(f"POST {path}", {"name": "Worse"})
    api(f"POST {path}/worse/versions", {"prompt": "Ten working days."})
    return path


@pytest.fixture
def draft(api, server):
    body = {"agentId": server.agent_id, "deploymentId": server.deployment_id, "title": "Refunds"}
    return api(f"POST {GOLDEN}", body)["id"]


@pytest.fixture
def body(api, variants, draft):
    """What a run of both variants on one case needs."""
    api(f"POST {GOLDEN}/{draft}/turns/user", {"text": "How long?"})
    api(f"POST {GOLDEN}/{draft}/generate")
    api(f"POST {GOLDEN}/{draft}/accept", {"content": "Five working days."})
    api(f"POST {GOLDEN}/{draft}/ready")
    return {"conversationIds": [draft], "variants": ["worse"], "baseline": "main"}


@pytest.fixture
def results(api, eventually):
    def results(run):
        eventually(lambda: api(f"GET {RUNS}/{run['run']['id']}")["completedAt"])
        return api(f"GET {RUNS}/{run['run']['id']}/results")

    return results


def verdicts(results):
    return [
        (case["status"], *(score["verdict"] for score in case["scores"]))
        for case in results["cases"]
    ]


def test_a_run_scores_the_prompts_as_they_were(api, variants, body, results):
    assert api(f"POST {RUNS}/preview", body)["caseCount"] == 2
    assert api(f"GET {RUNS}") == []
    run = api(f"POST {RUNS}", body)
    api(f"POST {variants}/worse/versions", {"prompt": "Five working days."})

    found = results(run)
    assert verdicts(found) == [("JUDGED", "PASS"), ("JUDGED", "FAIL")]
    columns = [(one["passRate"], one["deltaVsBaseline"]) for one in found["rollup"]["variants"]]
    assert columns == [(1, 0), (0, -1)]
    case = api(f"GET {RUNS}/{run['run']['id']}/cases/{found['cases'][1]['id']}")
    assert case["goldenSnapshot"]["prefix"] == [{"role": "USER", "content": "How long?"}]
    assert case["candidate"]["content"] == "Ten working days."
    assert case["scores"][0]["reasoning"].endswith("words: Five.")


def test_a_function_judges(api, server, body, results):
    server.judge(lambda expected, given: {"Ten working days.": "Five" in expected}[given])
    found = results(api(f"POST {RUNS}", body))
    assert verdicts(found) == [("JUDGED", "INCONCLUSIVE"), ("JUDGED", "PASS")]
    assert [one["meanScore"] for one in found["rollup"]["variants"]] == [None, 1]


def test_a_case_whose_turn_fails_has_no_score(api, server, body, results):
    server.reply([{"type": "error", "errorText": "Overloaded"}])
    found = results(api(f"POST {RUNS}", body))
    assert verdicts(found) == [("FAILED",), ("JUDGED", "FAIL")]
    assert found["cases"][0]["failureReason"] == "Overloaded"


def test_a_spent_budget_aborts_the_run(api, body, results):
    found = results(api(f"POST {RUNS}", body | {"budgetCapUsdTenThousandths": 1}))
    assert (found["run"]["status"], found["run"]["abortReason"]) == ("ABORTED", "BUDGET_CAP")
    assert verdicts(found) == [("JUDGED", "PASS"), ("SKIPPED",)]


def test_an_abort_keeps_the_case_that_has_begun(api, server, body, results, eventually):
    begun, go = threading.Event(), threading.Event()
    server.reply(lambda _: begun.set() or (go.wait(30) and "Five working days."))
    run = api(f"POST {RUNS}", body)
    assert begun.wait(30)
    assert api(f"POST {RUNS}/{run['run']['id']}/abort")["abortReason"] == "USER_REQUESTED"
    go.set()
    eventually(lambda: verdicts(results(run)) == [("JUDGED", "PASS"), ("SKIPPED",)])
    assert api.refused(f"POST {RUNS}/{run['run']['id']}/abort")[0] == 409


def test_a_run_refuses_what_does_not_exist(api, body, draft):
    no_checkpoint = [{"conversationId": draft, "turnIndexes": [0]}]
    for change, status in [
        ({"conversationIds": ["g1"]}, 404),
        ({"conversationIds": []}, 400),
        ({"variants": ["better"]}, 404),
        ({"baseline": "live"}, 404),
        ({"checkpoints": no_checkpoint}, 400),
        ({"judge": {"repetitions": 6}}, 400),
    ]:
        assert api.refused(f"POST {RUNS}/preview", body | change)[0] == status
        assert api.refused(f"POST {RUNS}", body | change)[0] == status
    assert api.refused(f"GET {RUNS}/r1")[0] == 404


def test_a_golden_conversation_is_made_in_order(api, variants, draft):
    for step in "generate", "accept", "ready":
        assert api.refused(f"POST {GOLDEN}/{draft}/{step}")[0] == 400
    assert api.refused(f"POST {RUNS}", {"conversationIds": [draft], "variants": ["main"]})[0] == 400
    api(f"POST {GOLDEN}/{draft}/turns/user", {"text": "How long?"})
    api(f"POST {GOLDEN}/{draft}/generate")
    assert api(f"GET {GOLDEN}/{draft}")["hasPendingCandidate"]
    turn = api(f"POST {GOLDEN}/{draft}/accept")
    assert (turn["content"], turn["edited"]) == ("It takes five working days.", False)


def test_a_variant_reaches_users_only_when_it_is_promoted(api, variants, visitor):
    def answer():
        return "".join(data.get("delta", "") for _, data in list(visitor.say())[:-1])

    api(f"POST {variants}/main/versions", {"prompt": "Unpublished."})
    assert answer() == "It takes five working days."
    api(f"POST {variants}/worse/promote", {"publish": True})
    assert answer() == "Ten working days."


def test_an_archived_variant_keeps_its_name_and_takes_no_version(api, variants):
    api(f"DELETE {variants}/worse")
    assert [one["name"] for one in api(f"GET {variants}")] == ["Main"]
    assert len(api(f"GET {variants}?includeArchived=true")) == 2
    assert api.refused(f"POST {variants}", {"name": "WORSE"})[0] == 409
    assert api.refused(f"POST {variants}/worse/versions", {"prompt": "New."})[0] == 409
    assert api.refused(f"DELETE {variants}/main")[0] == 400


@pytest.mark.parametrize(
    ("function", "answer"),
    [
        (lambda text, prompt: prompt, ["everyone", "web"]),
        (lambda text, prompt, /: prompt, ["everyone", "web"]),
        (lambda text, other=None, *, prompt: prompt, ["everyone", "web"]),
        (lambda prompt: prompt, ["Hi"]),
        (str, ["Hi"]),
    ],
)
def test_a_function_gets_the_prompt_of_its_channel(api, server, visitor, function, answer):
    api(f"PATCH /agents/{server.agent_id}", {"prompt": TABS})
    server.reply(function)
    list(visitor.say("Hi"))
    text = visitor("GET /chat/messages")["messages"][-1]["text"]
    assert [line for line in text.splitlines() if not line.startswith(":::")] == answer
