types:
  CreateApiKeyConnectionBody:
    service: The channel that issued the key. It decides what `credentials` must hold.
    credentials: >-
      The secrets, under the names that the channel expects. For `SLACK_BOT` these are `"botToken"` and, optionally,
      `"signingSecret"`. Nexus tests them with the channel, then stores them encrypted.
    name: A label by which to recognize the connection in `credentials.list`.
    description: A note on the connection. `credentials.list(search=...)` also looks in it.
    settings: Further options to store with the connection. The vendor does not document the keys.
    apiKeyConnectionId: The id of an existing connection, if the new one belongs under it.
  ApiKeyConnection:
    id: The id by which a deployment refers to this connection.
    apiKeyConnectionId: The connection that this one belongs under, or `None`.
    updatedAt: When the connection last changed, in UTC. `None` if it never has.
