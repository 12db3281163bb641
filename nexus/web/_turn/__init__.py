"""A chat and its turns.

`chat` decides what a request does to a chat, and `turn` takes one turn from the message to the
stored answer. Each change that they store is an event in the table of `states`.

A chat has three ids. The browser chooses `page_id`, which is the `id` of `useChat`. The store finds
the chat by `key`, a digest of that and its owner. `chat_id` names its conversation in Nexus.
"""
