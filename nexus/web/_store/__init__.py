"""Where the chat routes keep chats."""
