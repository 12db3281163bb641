types:
  AttachAgentCollectionsBody:
    collectionIds: Ids from `skills.list_collections`; repeats are ignored. If one is unknown or hidden from you, the call fails with a 404 and changes nothing.
  AttachAgentCollectionsResponse:
    count: The number of different ids that you sent, including those for which nothing had to change.
    collectionIds: The ids that you sent, without repeats.
  AgentCollection:
    _like: CollectionSummary
    id: Pass it to `skills.query_collection`, or in `collection_ids` to `agent_collections.detach`.
    description: A note on what it holds, which `skills.list_collections(search=...)` also matches. `None` if nobody wrote one.
    isActive: Whether the agent is allowed to search it.
