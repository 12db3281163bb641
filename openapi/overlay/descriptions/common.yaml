# Descriptions of the names that mean the same in every group. A group's own entry wins.
shared:
  arguments:
    agentId: The agent's id, as `agents.list` or `agents.create` returns it.
    deploymentId: The deployment's id, as `deployments.list` or `deployments.create` returns it.
    workflowId: The workflow's id, as `workflows.list` or `workflows.create` returns it.
    page: The page to start from, counted from 1. Iterating the result fetches the later pages.
    limit: The number of items on each page, 20 by default and 100 at most. Iteration is not limited by it.
    offset: The number of items to skip before the first one returned, 0 by default.
    cursor: Where to continue, as an earlier page returned it. Iterating the result passes it for you.
  results:
    createdAt: When the record was created, in UTC.
    updatedAt: When the record last changed, in UTC.
    organizationId: The organization that owns the record.
