summary: Connecting accounts to marketplace tools.

methods:
  connect: Connect an account to a tool, by API key or by starting an OAuth handshake.
  pollStatus: Fetch the state of an OAuth handshake.
  createPipedreamCredential: Store an account authorized through Pipedream as a tool's credential.
  deleteCredential:
    summary: Disconnect an account from a tool.
    warning: The API has no way to bring it back.

waiters:
  wait_for_connection:
    polls: pollStatus
    official: waitForConnection
    summary: Wait until an OAuth handshake is no longer pending, and return how it ended.
