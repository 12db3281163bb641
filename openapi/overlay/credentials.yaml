summary: The accounts that your organization has connected.

methods:
  list: List credentials.
  connect: Connect an account, by API key or by starting an OAuth handshake.
  connectStatus: Fetch the state of an OAuth handshake.
  get: Fetch a credential and the deployments that use it.
  update: Change a credential's name or description.
  delete:
    summary: Delete a credential.
    warning: The API has no way to bring it back.

waiters:
  wait_for_connection:
    polls: connectStatus
    official: waitForConnection
    summary: Wait until an OAuth handshake is no longer pending, and return how it ended.
