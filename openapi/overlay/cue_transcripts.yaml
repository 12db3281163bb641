summary: Transcripts of conversations with Cue.

methods:
  listConversations: List conversations by when they last changed, without their content.
  getTranscript: Fetch all that was said in a conversation, by its subagents too.
  export:
    summary: Download a period's transcripts as NDJSON or JSON text.
    warning: The whole export is held in memory. An organization may make five exports a minute.
    text: application/x-ndjson
    # Our deadline covers the whole download, where the official one ends with the headers.
    deadline: { seconds: 600 }

numbers:
  CueTranscriptMessage.logEntryMs: integer
  CueTranscriptMessage.logEntrySeq: integer
  CueTranscriptCounts.mainThreadMessages: integer
  CueTranscriptCounts.agentThreads: integer
  CueTranscriptCounts.agentThreadMessages: integer
