summary: The knowledge collections that an agent draws on.

methods:
  list:
    summary: Show which collections an agent can draw on, apart from those among its tools.
    warning: Collections added with `agents.tools.attach_collection` are not included; `agents.tools.list` has those.
  attach:
    summary: Link collections to an agent, so that it can use their documents.
    warning: >-
      The vendor's guides say that the agent uses a linked collection only where its prompt has the marker `%%name%%`, with the collection's name. The vendor's
      CLI says that it becomes a search tool. Add the marker to be safe, or use `agents.tools.attach_collection`.
  detach: Unlink collections from an agent without deleting them.
