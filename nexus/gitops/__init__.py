"""Make a live agent match a folder that is kept in git.

    plan = nexus.gitops.plan(client, "support", agent_id)  # only reads
    print(plan)
    plan.apply()

The folder holds `prompt.md`, any documents below `kb/`, and an optional `agent.toml` with settings.
The command `nexus-gitops` does the same from a shell. This package uses only the public client.
"""

from nexus.gitops._changes import Change
from nexus.gitops._errors import GitOpsError
from nexus.gitops._plan import Plan, plan

__all__ = ["Change", "GitOpsError", "Plan", "plan"]
