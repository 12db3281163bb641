summary: Talking to a deployed agent.

methods:
  createSession:
    summary: Get a session token for one conversation with a deployment.
    warning: Nexus ignores `external_user_id` unless the deployment's identity check is met.
  refresh:
    summary: Trade a token, even an expired one, for a new one to the same conversation.
    warning: Each token can be traded only once.
  stream:
    summary: Send a message and read the answer as typed chunks.
    handWritten: true
  resume:
    summary: Read the latest turn as typed chunks, whole or from a cursor.
    handWritten: true
  resumeRaw:
    summary: Read the latest turn as bytes, whole or from a cursor.
    handWritten: true
  stop:
    summary: Ask for the running turn to stop.
    warning: "`accepted` does not mean that it has stopped; `status` tells."
  status: Fetch whether the latest turn is running, and how it ended.
  uploadAttachments:
    summary: Upload files and get the ids that a message takes as `knowledge_ids`.
    warning: "A refused file does not raise: check each attachment's `status`."
  streamRaw:
    summary: Send a message and read the answer as bytes.
    handWritten: true

members:
  ChatStreamChunk: "*Chunk"
