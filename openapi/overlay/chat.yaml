summary: Talking to a deployed agent.

methods:
  createSession:
    summary: Get a session token for one conversation with a deployment.
    warning: >-
      Only `EMBED` and `API` deployments allow it; others give a 403. The session is anonymous, with no error, unless
      `external_user_id` passes the deployment's identity check. A 503 means that the service has no signing secret, so trying
      again does not help.
  refresh:
    summary: Renew a session token and keep its conversation.
    warning: >-
      Each token can be refreshed once, even after it has expired. Twelve hours after `create_session`, refreshing fails and you
      need a new session.
  stream:
    summary: Send a message and read the answer as typed chunks.
    warning: >-
      The live agent runs, with its real tools and costs, and goes on if you stop reading. A failed turn shows as an `error` chunk
      or as `finish_reason="error"`.
    handWritten: true
  resume:
    summary: Read the latest turn as typed chunks, whole or from a cursor.
    handWritten: true
  resumeRaw:
    summary: Read the latest turn as bytes, whole or from a cursor.
    handWritten: true
  stop:
    summary: Ask for the running turn to stop.
    warning: >-
      The turn may write a little more after this returns, and is billed for what it did. It has stopped once `status` gives
      `outcome="stopped"`. The chunks do not tell you, because a stopped turn can end with `abort` or with `error`.
  status: Fetch whether the latest turn is running, and how it ended.
  uploadAttachments:
    summary: Upload files and get the ids that a message takes as `knowledge_ids`.
    warning: A refused file does not raise, so check each attachment's `status`. Too many files, or too many bytes in all, fail the whole request.
  streamRaw:
    summary: Send a message and read the answer as bytes.
    warning: The live agent runs, with its real tools and costs, and goes on if you stop reading.
    handWritten: true

members:
  ChatStreamChunk: "*Chunk"
