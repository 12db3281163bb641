# From the vendor's repository at version 5.0.0. openapi/README.md describes this format.
resource:
  name: mcpServers
  className: McpServersResource
  summary: Third-party MCP servers that the organization has connected, and their tools.

routes:
  GET /mcp-servers:
    operationId: McpServerList
    resource: mcpServers
    name: list
    summary: List all the connected servers, without their tools.
    result: ListMcpServersResponse
  GET /mcp-servers/{serverId}:
    operationId: McpServerGet
    resource: mcpServers
    name: get
    summary: Fetch a server with its tools.
    warning: "`tools` includes those that cannot be called. Use only the ones whose `status` is `APPROVED`."
    result: GetMcpServerResponse
  POST /mcp-servers/{serverId}/sync:
    operationId: McpServerSync
    resource: mcpServers
    name: sync
    summary: Ask Nexus to read a server's list of tools again.
    warning: >-
      It returns before the work is done, so `tools` and `drift` are usually still the old ones. Call `get`
      until `last_sync_outcome` is no longer `QUEUED`; a sync that fails does not raise. A sync can break
      agent skills whose tool has gone, and can approve new tools automatically. The key needs the
      `mcp_servers:write` scope.
    result: SyncMcpServerResponse
  POST /mcp-servers/{serverId}/tools/call:
    operationId: McpServerToolCall
    resource: mcpServers
    name: callTool
    summary: Run one of a server's approved tools.
    warning: >-
      The tool really runs, with the organization's credential. If the tool itself fails, nothing is
      raised: check `is_error`. The result comes from a third party, so treat it as untrusted text.
    body: CallMcpServerToolBody
    result: CallMcpServerToolResponse

types:
  McpTransport: =STREAMABLE_HTTP
  McpAuthMode: =NONE | =HEADER | =OAUTH
  McpSyncOutcome: =SUCCEEDED | =FAILED | =QUEUED
  McpToolStatus: =PENDING_APPROVAL | =APPROVED | =CHANGED | =REMOVED | =REJECTED
  McpInstructionsApprovalState: =NONE | =PENDING_APPROVAL | =APPROVED | =CHANGED | =REMOVED
  McpToolContract: map
  McpServerToolCounts:
    approved: integer
    pendingApproval: integer
    changed: integer
    removed: integer
    rejected: integer
  McpServerSummary: &summary
    serverId: string
    displayName: string
    url: string
    transport: McpTransport
    authMode: McpAuthMode
    lastSyncSucceededAt: time | null
    lastSyncOutcome: McpSyncOutcome | null
    lastSyncErrorCode: string | null
    toolCounts: McpServerToolCounts
    instructionsApprovalState: McpInstructionsApprovalState
  McpServerTool:
    toolId: string
    name: string
    status: McpToolStatus
    approvedContract: McpToolContract | null
    approvedSchemaHash: string | null
    approvedAt: time | null
  McpToolDriftReport: { added: "string[]", changed: "string[]", removed: "string[]" }
  McpServerDetail:
    <<: *summary
    tools: McpServerTool[]
    drift: McpToolDriftReport
  ListMcpServersResponse: { servers: "McpServerSummary[]" }
  GetMcpServerResponse: McpServerDetail
  SyncMcpServerResponse: McpServerDetail
  CallMcpServerToolBody:
    toolName: string
    arguments?: map
    credentialId?: string
    accessCardId?: string
    cardVariableValues?: map
    expectedSchemaHash?: string
  McpToolCallMediaBlock: { type: =image, data: string, mimeType: string }
  CallMcpServerToolResponse:
    toolName: string
    isError: boolean
    text: string
    mediaBlocks: McpToolCallMediaBlock[]
