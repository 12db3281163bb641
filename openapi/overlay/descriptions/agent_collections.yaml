types:
  AttachAgentCollectionsBody:
    collectionIds: Ids from `skills.list_collections`; repeats are ignored. If one is unknown or hidden from you, the call fails with a 404 and changes nothing.
  AttachAgentCollectionsResponse:
    count: The number of different ids that you sent, including those for which nothing had to change.
    collectionIds: The ids that you sent, without repeats.
  AgentCollection:
    _like: CollectionSummary
    isActive: Whether the agent is allowed to search it.
