types:
  ChatHistoryQuery:
    before: A message's id. Only messages older than that one are read. By default the read starts at the newest message.
    limit: The number of messages on each page, from 1 to 50; 20 by default. Iteration is not limited by it.
  ChatHistoryPage:
    messages: The newest messages that match, oldest first. Iterate the result to get the earlier ones too.
    hasMore: Whether the chat has messages before this page.
  ChatHistoryMessage:
    id: Pass it as `before` to read the messages that came earlier.
    role: "`user` is the visitor. `assistant` is the agent, or a person who replied in its place."
    text: The whole message in Markdown, for a page that does not show `parts`. It can be empty.
    parts: The pieces to show, in order. Each part's `type` tells its kind.
    createdAt: When the message was written, in UTC.
  ChatHistoryTextPart:
    text: The words of the message, in Markdown.
  ChatHistoryFilePart:
    _: An image or other file that came with a message.
    url: Where to download the file.
    mediaType: Such as `image/png`.
    filename: Not set for every file; `provider_metadata` is the more reliable source of the name.
    providerMetadata: The file's name is under `["nexus"]["filename"]`.
  ChatHistoryCardPart:
    _: A card in HTML, such as a row of reply buttons.
  ChatHistoryCard:
    html: The card's markup, with its template already filled in.
    text: What to show where HTML cannot be shown.
  ChatHistoryCodePart:
    _: The output of the code interpreter.
  ChatHistoryCode:
    blocks: Their format is not published. A text block is empty, because its words are in the message's text part.
  ChatHistoryErrorPart:
    _: Marks a turn that failed.
  ChatHistoryFailure:
    code: The kind of failure, for a program to test.
    message: The failure in words.
    retryAfterMs: How long to wait before another try, in milliseconds.
    correlationId: Identifies this failure in the vendor's logs.
    docUrl: A page that explains the failure.
