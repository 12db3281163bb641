shared:
  arguments:
    Last-Event-ID: The event id of the last chunk that you received; reading continues after it. By default the turn is read from its start.
  results:
    delta: The next piece of text. Append it to the earlier pieces that have the same `id`.
    providerMetadata: Extra data from the model's provider, under the provider's name.
    toolCallId: The same in every chunk that belongs to one tool call.
    approvalId: The same in a request for approval and in its response.
    mediaType: A MIME type, such as `application/pdf`.
methods:
  createSession:
    deploymentId: The id of an `EMBED` or `API` deployment, as `deployments.list` returns it.
types:
  CreateChatSessionBody:
    externalUserId: The visitor's id in your own system. It is dropped unless the deployment's identity check passes.
    identityHash: >-
      Proof of `external_user_id`, for a deployment that verifies identities. Sign that id with HMAC-SHA256, using the
      deployment's identity secret as the key, and give the hex digest.
    chatId: >-
      A conversation of this deployment to continue; by default a new one starts. A conversation exists only from its first
      message, so an id that has none yet gives a 404.
  ChatSession:
    token: The credential for this one conversation. Unlike your API key, it is safe to give to a browser. Do not parse it.
    sessionId: Identifies the session in the service's records. No other chat method needs it.
    chatId: The conversation's id. Once a message has been sent, the `conversations` methods accept it too.
    expiresInSeconds: How long `token` is valid from the time it was issued. After that, requests give a 401; see `chat.refresh`.
  SendChatMessageBody:
    content: The user's message. If you give it, `messages` is not used. Text that is too long gives a 400 that states the limit.
    messages: A history as the Vercel AI SDK sends it. Nexus keeps its own history, and takes only the text of the last user message from this one.
    id: Has no effect, because the token selects the conversation. The Vercel AI SDK sends it.
    trigger: Has no effect, even as `"regenerate-message"`. The Vercel AI SDK sends it.
    messageId: Has no effect. The Vercel AI SDK sends it.
    knowledgeIds: Up to 50 files for this turn, by the ids from `chat.upload_attachments`. Other organizations' ids are ignored.
    images: Up to 10 image URLs. The model's provider fetches them with no check of ownership, and every later turn includes them again.
  UiMessage:
    id: The id that the Vercel AI SDK gave the message. You can leave it out.
    role: Who wrote the message. Nexus reads only the last one whose role is `"user"`.
    parts: The pieces of the message. Its text parts are joined, and the others are ignored.
  UiMessagePart:
    type: Use `"text"`. Parts of any other type, files included, are accepted but have no effect.
    text: The words of a `"text"` part.
  StopChatTurnBody:
    turnId: The turn to stop, from `chat.status`. By default it is the latest unfinished one, which may be newer than the turn you meant.
  ChatStopResult:
    accepted: "`True` if a turn was running and was asked to stop; it may not have stopped yet. `False` if there was nothing to stop."
    turnId: The turn that was asked to stop. `None` if no turn was running.
  ChatTurnStatus:
    turnId: The latest turn, which `chat.stop` accepts. `None` before the first turn.
    running: "`True` until the turn's end is recorded. It stays `True` if the server crashed during the turn, so give any wait a time limit."
    outcome: "`None` until the turn ends. This is the only reliable sign that a turn was stopped."
    lastEventId: >-
      The id of the last chunk that the server stored. After a lost connection, resume from the last id that you received instead,
      or you will miss chunks.
    frameCount: The number of chunks in the turn up to now.
  ChatUploadAttachmentsBody:
    files: The files to attach. Each is stored and shown under its file name. An empty list is accepted and stores nothing.
  UploadChatAttachmentsResponse:
    attachments: One result for each file, including those that were refused.
  UploadChatAttachmentsResponseSummary:
    total: The number of files that you sent.
    succeeded: The number of files that were stored.
    failed: The number of files that were refused. Their entries in `attachments` give the reasons.
  ChatAttachmentUploadResultDone:
    _: A file that was stored. The service gives no URL for it.
    id: Put this in a message's `knowledge_ids` to show the file to the agent.
    name: The file name that you sent.
  ChatAttachmentUploadResultError:
    _: A file that was refused. It has no id.
    name: The file name that you sent.
    error: Why the file was refused, for example because of its type.
  TextStartChunk:
    _: The start of a block of text. A resumed stream repeats it when it continues an unfinished block.
    id: The same in every chunk of one block.
  TextDeltaChunk:
    _like: TextStartChunk
    _: A piece of the agent's answer.
  TextEndChunk:
    _like: TextStartChunk
    _: The end of a block of text.
  ReasoningStartChunk:
    _like: TextStartChunk
    _: The start of a block of the model's reasoning, which is not part of the answer.
  ReasoningDeltaChunk:
    _like: TextStartChunk
    _: A piece of the model's reasoning.
  ReasoningEndChunk:
    _like: TextStartChunk
    _: The end of a block of reasoning.
  ToolInputDeltaChunk:
    inputTextDelta: The next piece of the tool's arguments, as text.
  ToolInputAvailableChunk:
    input: The complete arguments that the agent gives the tool.
  ToolOutputAvailableChunk:
    output: What the tool returned.
  ToolOutputErrorChunk:
    errorText: Why the tool call failed.
  DataChunk:
    type: A name that starts with `data-`. Those that Nexus sends start with `data-nexus-`.
    data: The payload, whose shape depends on `type`.
  FinishChunk:
    _: The end of a turn. It has no token counts or cost; `tracing` has those.
    finishReason: >-
      `"error"` means that the turn failed. `"other"` covers any early end, including a stop.
  AbortChunk:
    _: The turn was interrupted.
    reason: The cause, such as `"user-stop"`.
  ErrorChunk:
    _: The turn failed. With some model providers, a turn that was stopped also ends this way.
