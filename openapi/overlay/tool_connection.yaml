summary: Connecting accounts to marketplace tools.

methods:
  connect:
    summary: Connect an account to a tool, by API key or by starting an OAuth handshake.
    warning: >-
      With OAuth, nothing is connected until a person opens `authorization_url` and agrees; `wait_for_connection` waits for that. With an API key, each call
      adds another credential and replaces none.
  pollStatus: Fetch the state of an OAuth handshake.
  createPipedreamCredential:
    summary: Store an account authorized through Pipedream as a tool's credential.
    warning: You do not need this after a handshake has completed, as that already stores the credential. A tool that does not use Pipedream fails with a 422.
  deleteCredential:
    summary: Disconnect an account from a tool.
    warning: >-
      This cannot be undone, and the account's access cards are deleted too. Agent tools and workflow nodes that use the account fail when they next run. If
      Pipedream refuses to revoke the account, you get an error and the credential stays.

waiters:
  wait_for_connection:
    polls: pollStatus
    official: waitForConnection
    summary: Wait until an OAuth handshake is no longer pending, and return how it ended.
