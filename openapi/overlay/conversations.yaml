summary: The inbox of conversations with customers.

methods:
  list:
    summary: List the conversations that have not been closed.
    warning: Filters that contradict each other give a 400.
  get: Fetch a conversation, even a closed one, without its messages.
  search:
    summary: Find conversations by topic, message text or phone number, most recently active first.
    warning: >-
      The result stops at `limit` and does not say whether more conversations match. To get them all, use `list(search=...)`,
      which does not match phone numbers. Closed conversations are never found.
  getMessages:
    summary: List a conversation's messages.
    warning: >-
      `messages` holds only the newest page; iterate the result for the whole conversation. Tool calls and other records that the
      customer never saw are included unless `visible_only=True`.
    paging: { style: backwards, parameter: before, items: messages, next: nextBefore }
  getComments:
    summary: List the team's comments on a conversation, oldest first.
    warning: A comment that is stored in a format the service no longer reads is left out without notice.
  getAssignedUsers: List who is assigned to a conversation.
  updateStatuses:
    summary: Change a conversation's status, ticket status or who answers it.
    warning: Only `response_handling` can stop the agent from answering. Archiving the conversation does not.
  setAssignedUsers:
    summary: Set who is assigned to a conversation.
    warning: The list replaces the current one. Assigning gives nobody new access, and the agent keeps answering.
  updateTopic:
    summary: Change a conversation's topic.
    warning: This raises the `conversation.tagged` event, so each workflow that listens for it runs.
  getMetadata: Fetch a conversation's metadata.
  updateMetadata:
    summary: Merge keys into a conversation's metadata; a value of `None` removes its key.
    warning: Only the top level is merged. A nested dictionary replaces the stored one whole.
  addComment:
    summary: Leave a comment for the team on a conversation.
    warning: The comment cannot be edited or deleted later.
  sendAgentMessage:
    summary: Write to the customer in the agent's name.
    warning: >-
      The customer receives a real message, which you cannot take back. The agent keeps answering too, unless you first call
      `update_statuses` with `response_handling="MANUAL"`.
  sendWhatsappTemplate:
    summary: Send the customer a WhatsApp template.
    warning: The customer receives a real message, which is billed and cannot be taken back. Meta must have approved the template.
  markAsRead: Mark a conversation as read for your whole organization, until its next incoming message.
  close:
    summary: Close a conversation for good, which hides it from `list` and `search`.
    warning: >-
      It cannot be reopened, and later changes to it give a 404. Nothing is erased, and you can still read it by its id. To put it
      aside for a while, call `update_statuses` with `status="ARCHIVED"`. The key needs the `conversations:delete` scope.

# The manifest allows more here than the official type does.
fields:
  GetMessagesResult:
    nextBefore: { required: false }
