"""What `skills.run_task` and `workflows.run` rely on."""

from tests.live.checks import PATIENCE


def check_task(account):
    """A task responds with its output."""
    assert isinstance(account.client.skills.run_task(account.task_id, "pong"), str)


def check_webhook(account):
    """A published workflow has its webhook trigger in `published_nodes`, with a URL."""
    workflows = account.client.workflows
    workflow = workflows.get(account.workflow_id)
    assert workflow.status == "PUBLISHED"
    [trigger] = (node for node in workflow.published_nodes if node.type == "webhookTrigger")
    assert workflows.get_webhook_test_payload(workflow.id, trigger.id).webhook_url


def check_workflow(account):
    """The webhook takes no key, starts one run, and gives a token that leads to the output."""
    client = account.client
    output = client.workflows.run(account.workflow_id, {"word": "ping"}, timeout=PATIENCE)
    [run] = client.workflow_executions.list(workflow_id=account.workflow_id)
    assert "ping" in str(client.workflow_executions.get(run.id).trigger_data)
    assert output == "pong"
