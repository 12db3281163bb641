summary: Routes that the official SDK has no method for. `client.request` reaches them.

routes:
  GET /agents/{agentId}/workspaces: List the workspaces attached to an agent.
  POST /agents/{agentId}/workspaces: Attach workspaces to an agent.
  DELETE /agents/{agentId}/workspaces: Detach workspaces from an agent.
  GET /analytics/reports: List the scheduled analytics reports.
  POST /analytics/reports: Schedule an analytics report.
  GET /analytics/reports/{id}: Fetch a scheduled report.
  PATCH /analytics/reports/{id}: Change a scheduled report.
  DELETE /analytics/reports/{id}: Delete a scheduled report.
  POST /analytics/reports/{id}/run: Queue a scheduled report to run now.
  GET /analytics/reports/{id}/runs: List a scheduled report's runs.
  GET /claude-code/skills:
    summary: Download the skills for Claude Code.
    bare: true
  GET /claude-code/skills/exists: Check whether there are skills for Claude Code.
  POST /deployments/{deploymentId}/chat-session/anonymous: Start a chat session for an anonymous visitor, if the deployment allows it.
  POST /deployments/{deploymentId}/voice-session: Start a voice session.
  POST /mcp:
    summary: Make a JSON-RPC call to the Model Context Protocol endpoint.
    bare: true
  GET /permissions/accessible/{resourceType}: List the resources of one type that the caller can reach.
  POST /permissions/check: Check access to a resource.
  PATCH /permissions/org-settings: Change the organization's visibility settings.
  POST /permissions/revoke-impact: Preview what revoking a grant would affect.
  PATCH /permissions/{resourceType}/{resourceId}/access: Change the relation that a grant gives.
  GET /tracing/analytics/export:
    summary: Export tracing analytics.
    bare: true
  POST /vibe/apps/{appId}/register-as-tool: Register an app as an external tool.
  GET /workflows/{workflowId}/nodes/{nodeId}/validate-variables: Check the variables that a node refers to.

numbers:
  McpRpcResponse.id: number
