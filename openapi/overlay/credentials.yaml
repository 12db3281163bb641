summary: The accounts that your organization has connected.

methods:
  list: List credentials.
  connect:
    summary: Connect an account, by API key or by starting an OAuth handshake.
    warning: >-
      With OAuth, nothing is connected until a person opens the result's `authorization_url` and agrees. With an API
      key, each call adds a credential, and the tool's earlier ones keep working.
  connectStatus:
    summary: Fetch the state of an OAuth handshake.
    warning: The result's `connection_id` is not a credential id. Find the new credential with `credentials.list`.
  get: Fetch a credential and the deployments that use it.
  update: Rename a credential or change its description; the secret cannot be changed.
  delete:
    summary: Delete a credential and all of its access cards.
    warning: >-
      This cannot be undone. Agent tools and workflow nodes that use it fail the next time they run. A deployment can go
      on using the connection behind it, although `credentials.list` no longer shows it. The call is a 409 while a Vibe
      app uses the credential, and a 502 means that nothing was deleted.

waiters:
  wait_for_connection:
    polls: connectStatus
    official: waitForConnection
    summary: Wait until an OAuth handshake is no longer pending, and return how it ended.
