summary: The inbox of conversations with customers.

methods:
  list: List conversations.
  get: Fetch a conversation.
  search:
    summary: Find conversations by their topic or messages.
    warning: It gives at most `limit` (50 by default, 100 at most) and does not say if there are more.
  getMessages:
    summary: List a conversation's messages, going back in time page by page.
    paging: { style: cursor, parameter: before, items: messages, next: nextBefore }
  getComments: List the team's comments on a conversation.
  getAssignedUsers: List who is assigned to a conversation.
  updateStatuses: Change a conversation's status, ticket status or who answers it.
  setAssignedUsers: Set who is assigned to a conversation.
  updateTopic: Change a conversation's topic.
  getMetadata: Fetch a conversation's metadata.
  updateMetadata: Merge keys into a conversation's metadata; a value of `None` removes its key.
  addComment: Leave a comment for the team on a conversation.
  sendAgentMessage:
    summary: Write to the customer in a conversation.
    warning: A real message is sent.
  sendWhatsappTemplate:
    summary: Send the customer a WhatsApp template.
    warning: A real message is sent.
  markAsRead: Mark a conversation as read.
  close:
    summary: Close a conversation.
    warning: This is a `DELETE`; to keep the conversation, change its status with `update_statuses`.

# The manifest allows more here than the official type does.
fields:
  GetMessagesResult:
    nextBefore: { required: false }
