"""What every server starts with."""

from nexus.testing._server.domains import agents, deployments, tasks, workflows
from nexus.testing._server.state import ServerState

DEPLOYMENT_ID = "00000000-0000-4000-8000-0000000000de"

_SETTINGS = {
    "embedSettings": {"identityVerificationEnabled": True},
    "securitySettings": {"visibility": "public"},
    "assistantSettings": {},
    "advancedSettings": {},
}


def seed(state: ServerState) -> str:
    """Create an agent with its deployment, a task and a workflow. Return the agent's id."""
    agent = agents.add(state, {"firstName": "Local", "lastName": "Agent", "role": "Echo"})
    agent_id: str = agent.row["id"]
    deployment = {"name": "Local chat", "type": "EMBED", "agentId": agent_id, "settings": _SETTINGS}
    deployments.add(state, deployment, DEPLOYMENT_ID)
    task = {"name": "Ticket summary", "description": "Summarizes a support ticket."}
    tasks.add(state, task, task_id="skill-task")
    workflow = {"name": "Customer onboarding", "description": "Welcomes a new customer."}
    workflows.add_published(state, workflow, lambda given: given, "skill-workflow")
    return agent_id
