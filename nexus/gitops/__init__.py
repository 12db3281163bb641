"""Keep an agent in a folder in git.

    nexus.gitops.pull(client, "support", agent_id)  # writes the folder from the agent
    print(nexus.gitops.evaluate(client, "support", agent_id))  # tests the folder's prompt
    plan = nexus.gitops.plan(client, "support", agent_id)  # only reads
    plan.apply()

The folder holds `prompt.md`, and optionally documents below `kb/`, settings and tools in
`agent.toml`, and test cases in `golden.toml`. The command `nexus-gitops` does the same from a
shell. This package uses only the public client.
"""

from nexus.gitops._changes import Change
from nexus.gitops._errors import GitOpsError
from nexus.gitops._eval.evaluate import evaluate
from nexus.gitops._eval.report import EvalReport, Regression
from nexus.gitops._plan import Plan, plan
from nexus.gitops._pull import PullResult, pull

__all__ = [
    "Change",
    "EvalReport",
    "GitOpsError",
    "Plan",
    "PullResult",
    "Regression",
    "evaluate",
    "plan",
    "pull",
]
