shared:
  arguments:
    startDate: Only conversations that last changed at this time or later, whenever they began.
    endDate: Only conversations that last changed at this time or earlier.
    conversationId: The conversation's id, as `cue_transcripts.list_conversations` returns it.
  results:
    agentSessionId: The session of the sandbox agent that ran the conversation. `None` if no such agent did.

methods:
  export:
    format: "`ndjson`, the default, gives one transcript on each line. `json` gives them all in one array."
    limit: The most conversations to export, from 1 to 10,000. By default, all in the period. Each transcript is always complete.

types:
  CueConversationSummary:
    messageCount: All stored messages, including those of subagents. It can be far more than the user saw.
  CueTranscriptDocument:
    schemaVersion: The version of this format. Check it when you read a transcript that you saved earlier.
    exportedAt: When Nexus built this transcript, in UTC. Use it as a later export's `start_date` to get only what has changed.
    mainThread: The messages of the main agent, in the order that they happened.
    agentThreads: A thread for each subagent that the conversation started.
  CueTranscriptAgentThread:
    _: All of one subagent's messages.
    parentToolUseId: The tool call that started the subagent.
    agentNames: The names that its messages carry; usually there is just one.
    messages: In the order that they happened.
  CueTranscriptCounts:
    agentThreads: The number of subagent threads.
    agentThreadMessages: The number of messages in all subagent threads together.
  CueTranscriptMessage:
    content: The message as it was stored. Its structure depends on `type`.
    toolCalls: The tool calls that the message made, as they were stored.
    toolCallId: For a `TOOL` message, the call whose result it holds.
    agentName: The subagent that wrote the message. `None` for the main agent.
    parentToolUseId: For a subagent's message, the tool call that started the subagent.
    logEntryId: The entry of the conversation's log that the message came from, as `<log_entry_ms>-<log_entry_seq>`.
    logEntryMs: The first part of `log_entry_id`, in milliseconds.
    logEntrySeq: The second part of `log_entry_id`, a sequence number.
    inputFileIds: The files that came with the message, by their knowledge ids.
  CueTranscriptTokenUsage:
    totalCost: What the whole conversation cost, in US dollars.
