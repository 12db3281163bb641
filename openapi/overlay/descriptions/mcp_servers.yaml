shared:
  arguments:
    serverId: The server's id, as `mcp_servers.list` returns it.

types:
  McpServerSummary:
    displayName: Chosen by your organization, and not by the server.
    url: The address that Nexus connects to.
    authMode: The kind of credential that Nexus presents to the server.
    lastSyncSucceededAt: When the tools were last read successfully; `None` if they never were.
    lastSyncOutcome: The result of the latest sync. While it is `QUEUED`, the tools are those of the sync before.
    lastSyncErrorCode: >-
      The cause of a failed sync, such as `UNREACHABLE`, `TIMEOUT` or `AUTHORIZATION_REQUIRED`. With
      `DISCOVERY_NOT_QUEUED` the sync never started. New codes can appear at any time.
    toolCounts: The number of tools in each status.
    instructionsApprovalState: Whether an administrator has accepted the instructions that the server gives to models. `NONE` if it gives none.
  McpServerDetail:
    _like: McpServerSummary
    tools: All the tools, including those that cannot be called.
    drift: The tools that wait for an administrator's decision, however many syncs ago they changed.
  McpServerToolCounts:
    approved: The tools that can be called.
    pendingApproval: New tools that no administrator has decided on.
    changed: Tools whose definition differs from the approved one.
    removed: Tools that the server has stopped offering.
    rejected: Tools that an administrator refused.
  McpServerTool:
    name: The value to pass as `tool_name` to `mcp_servers.call_tool`.
    status: A call is refused unless this is `APPROVED`.
    approvedContract: >-
      The definition that an administrator accepted, with the keys of the MCP protocol (`name`, `description`,
      `inputSchema`, ...); `None` if there is none. A third party wrote it, so do not trust hints such as `readOnlyHint`.
    approvedSchemaHash: A digest of `approved_contract`, to pass as `expected_schema_hash`.
    approvedAt: When an administrator accepted the tool; `None` if none has.
  McpToolDriftReport:
    added: The names of new tools that no administrator has decided on.
    changed: The names of tools whose definition differs from the approved one.
    removed: The names of tools that the server has stopped offering.
  CallMcpServerToolBody:
    toolName: The tool's `name`, from `mcp_servers.get`.
    arguments: The tool's input. The access card in force can remove some of it before the call.
    credentialId: The credential to call with. By default, the oldest one for this server that is active and shared.
    accessCardId: An access card of that credential, to restrict what the call may do. By default nothing is restricted.
    cardVariableValues: The value of each variable of the access card. Required if the card has variables.
    expectedSchemaHash: >-
      The tool's `approved_schema_hash` as you last read it. The call is refused if the tool's definition has changed
      since. By default the call uses whichever definition is approved now.
  McpToolCallMediaBlock:
    data: The image in Base64.
    mimeType: The media type that the server claims, which nothing has checked.
  CallMcpServerToolResponse:
    toolName: The tool that actually ran.
    isError: "`True` if the tool failed. `text` then says why."
    text: All the text that the tool returned, joined together.
    mediaBlocks: The images that the tool returned.
