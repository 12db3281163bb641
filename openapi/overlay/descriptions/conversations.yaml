shared:
  arguments:
    conversationId: The conversation's `id` or its short `nano_id`. The `chat_id` of a chat or emulator session is such an id.
  results:
    responseHandling: Who answers. With `AUTO` the agent does, with `ON_APPROVAL` its drafts wait for a person, and with `MANUAL` it stays silent.
methods:
  list:
    status: Only conversations in this state. `DELETED` is refused, because closed conversations cannot be listed.
    ticketStatus: Only tickets in this state. Do not combine it with `ticket_status_in`.
    ticketStatusIn: Only tickets in one of these states.
    ticketStatusNot: Leave out tickets in this state. It must not be a state that another filter asks for.
    responseHandling: Only conversations answered this way, by the agent (`AUTO`), after approval (`ON_APPROVAL`) or by people (`MANUAL`).
    deploymentId: Only the conversations of this deployment.
    assignedTo: >-
      `"none"` for unassigned conversations, or `"me"` for those of the user who created the API key. If the key belongs to no
      user, `"me"` filters nothing and you get every conversation.
    search: Text to find in the topic or the messages, in upper or lower case.
    lastMessageBefore: Only conversations with no message since this time. It must be later than `last_message_after`.
    lastMessageAfter: Only conversations that have had a message since this time.
    lastMessageTypeIn: Only conversations in which one of these roles wrote last. `["USER"]` finds those where the customer did.
    commentContains: Keep a conversation only if one of the team's comments has this text (1 to 500 characters).
    commentNotContains: Leave a conversation out if one of the team's comments has this text (1 to 500 characters).
  search:
    query: Text to find, 1 to 500 characters, in upper or lower case. You can also find a customer by phone number.
    deploymentId: Search only the conversations of this deployment.
    limit: The most conversations to return, 50 by default and 100 at most. There are no further pages.
  get:
    satisfaction: >-
      Which ratings to include. `"latest"` gives the last one, `"summary"` adds their number, and `"all"` adds up to 1,000
      ratings. None are included by default.
  getMessages:
    limit: The number of messages on each page, 50 by default and 100 at most. Iteration is not limited by it.
    before: A page's `next_before`, to get the messages older than that page. A timestamp works too, but can miss messages from the same millisecond.
    visibleOnly: >-
      `True` leaves out what the customer never saw, such as tool calls. A page can then be empty although older messages remain.
      `False` by default.
types:
  AddConversationCommentBody:
    content: The comment, which must not be empty. The customer never sees it.
  SendAgentMessageBody:
    content: The message as plain text, which must not be empty.
  SendWhatsappTemplateBody:
    template: The template to send. `channels.get_whatsapp_template` returns the three values that it needs.
    templateData: >-
      The text for each numbered placeholder, such as `{"1": "Ada"}` for `{{1}}`. If one is missing, the customer sees the bare
      placeholder.
  SendWhatsappTemplateBodyTemplate:
    id: The template's id at Twilio, which starts with `HX`.
    language: The template's language code, such as `en`.
    types: The template's content, as in `WhatsAppTemplate.types`.
  SetAssignedUsersBody:
    userIds: >-
      Everyone who should be assigned, 50 at most; an empty list unassigns all. The ids start with `user_`, as in a user group's
      `member_user_ids`.
  UpdateConversationMetadataBody:
    metadata: The keys to set. A value of `None` removes its key, and the keys that you leave out stay as they are.
  UpdateConversationStatusesBody:
    status: "Any state but `DELETED`, which only `close` can set. `ARCHIVED` can be undone."
    ticketStatus: How far the team has got with the customer's request. It changes independently of `status`.
    responseHandling: "`AUTO` lets the agent answer, `ON_APPROVAL` holds its drafts for a person, and `MANUAL` silences it until you change this again."
  UpdateConversationTopicBody:
    topic: The new topic, 1 to 500 characters, so a topic cannot be removed. The old one is lost.
  ConversationSummary:
    nanoId: A short id that customers see, accepted wherever `id` is. `None` for emulator conversations, old ones and some others.
    status: "`DELETED` means closed. The agent can still answer in an `ARCHIVED` conversation."
    assignedUserIds: The team members who handle the conversation. Empty if it is unassigned.
    unread: One flag for the whole organization. An incoming message sets it, and `mark_as_read` clears it.
    lastMessageId: "`None` if there are no messages yet."
    lastMessageUpdatedAt: Always equal to `last_message_at`.
  ConversationDetail:
    _like: ConversationSummary
    contact: The customer as the channel identified them. `None` if the conversation is linked to no identity.
    metadata: Your own data, as `update_metadata` stored it. `None` if there is none.
    satisfaction: The ratings. `None` unless you passed `satisfaction` to `get`, even if the customer gave some.
  ConversationContact:
    identifier: >-
      The sender's phone number (WhatsApp and SMS), email address, or external user id (widget). The channel supplies it, never
      the message text, so you can base access decisions on it.
    externalUserId: The customer's id in your own system.
  ConversationComment:
    authorId: The id of the user who wrote the comment.
    authorName: Set only for comments written in the dashboard. For one added through the API, use `author_id`.
  ConversationMessage:
    role: "`AGENT` covers all of your side, including people in the inbox and tool results. `sender_type` and `type` tell them apart."
    senderType: Who wrote it. `HUMAN_AGENT` is a person who answered from the inbox.
    type: >-
      `USER_MESSAGE` comes from the customer and `REPLY` goes to them. The other types are the agent's working records. More may
      be added, so use `customer_visible` to build a transcript.
    customerVisible: Whether the customer sent or received this message.
    sender: Which customer wrote it, in a group chat. With one customer it is `None`; see the conversation's `contact`.
    tool: "`None` unless `type` is `TOOL_CALL` or `TOOL_RESULT`."
    files: Attached documents. Incoming pictures are in `images`.
    images: The URLs of media that the customer sent, such as photos. Older servers do not send this field.
  MessageAuthor:
    userId: Set only if a person on your team wrote the message.
    agentId: Set only if an agent wrote the message.
    name: The name of that person or agent, if known.
  MessageSender:
    identifier: The sender's address on the channel.
  MessageTool:
    callId: In a `TOOL_RESULT`, the `id` of the matching entry in an earlier message's `calls`.
    name: In a `TOOL_RESULT`, the tool that ran.
    toolType: The kind of tool, such as `WORKFLOW` or `EXTERNAL_TOOL`.
    calls: In a `TOOL_CALL`, each tool that the agent called.
  MessageToolCall:
    id: The message with this call's result has it as `tool.call_id`.
  GetMessagesResult:
    messages: This page only, oldest first. The first page has the newest messages of the conversation.
    hasMore: Whether there are older messages. It can be `True` on an empty page.
    nextBefore: Pass it unchanged as `before` to get the next older page. `None` on the oldest page.
  Satisfaction:
    latest: The last rating given. `None` if there is none.
    all: Up to 1,000 ratings. Set only with `satisfaction="all"`.
    totalCount: The number of ratings. Set with `satisfaction="summary"` or `"all"`.
    truncated: "`True` if `all` was cut off at 1,000 ratings."
  SatisfactionScore:
    framework: The rating method, which sets the scale of `raw_score`.
    rawScore: >-
      The rating as a whole number. It runs from -1 to 1 for `THUMBS`, from 0 to 10 for `NPS`, and from 1 to 5 for `CSAT`,
      `AI_PASSIVE` and `LEGACY_5_STAR`. `CUSTOM` has no fixed scale.
    score: An older form of the rating. Prefer `raw_score`.
  ConversationsGetAssignedUsersResponse:
    userIds: Empty if the conversation is unassigned.
  ConversationsGetMetadataResponse:
    metadata: Your own data, as `update_metadata` stored it. Empty if there is none.
  ConversationsCloseResponse:
    deleted: Whether the conversation was closed. Its messages are not erased.
