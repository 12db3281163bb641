# From the vendor's repository at version 5.0.0. openapi/README.md describes this format.
routes:
  GET /deployments/{deploymentId}/chat/messages:
    operationId: ChatHistory
    resource: chat
    name: history
    summary: Read the messages of the token's chat.
    warning: >-
      `messages` holds only the newest page; iterate the result for the whole chat. Tool calls, sources
      and reasoning are not kept. A chat with no message yet is empty, which is not an error.
    usesToken: true
    queryType: ChatHistoryQuery
    result: ChatHistoryPage
    paging: { style: backwards, parameter: before, items: messages }

types:
  ChatHistoryQuery: { before?: string, limit?: integer }
  ChatHistoryPage: { messages: "ChatHistoryMessage[]", hasMore: boolean }
  ChatHistoryMessage:
    id: string
    role: =user | =assistant
    text: string
    parts: ChatHistoryPart[]
    createdAt: time
  ChatHistoryPart: >-
    ChatHistoryTextPart | ChatHistoryFilePart | ChatHistoryCardPart | ChatHistoryCodePart |
    ChatHistoryErrorPart
  ChatHistoryTextPart: { type: =text, text: string }
  ChatHistoryFilePart:
    type: =file
    url: string
    mediaType: string
    filename?: string
    providerMetadata?: ChatStreamProviderMetadata
  ChatHistoryCardPart: { type: =data-nexus-html-template, id: string, data: ChatHistoryCard }
  ChatHistoryCard: { messageId: string, html: string, text: string }
  ChatHistoryCodePart: { type: =data-nexus-code-block, id: string, data: ChatHistoryCode }
  ChatHistoryCode: { messageId: string, blocks: "any[]" }
  ChatHistoryErrorPart: { type: =data-nexus-error, data: ChatHistoryFailure }
  ChatHistoryFailure:
    code: string
    message: string
    category?: string
    action?: string
    retryAfterMs?: integer
    correlationId?: string
    docUrl?: string
