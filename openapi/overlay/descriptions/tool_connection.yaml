shared:
  arguments:
    toolId: The tool's id, as `tools.search` returns it.
    handshakeId: The `handshake_id` that `connect` returned.
    credentialId: The id that `tools.credentials` returns. The id from `credentials.list` does not work here.
    name: A label that tells this account from the tool's other accounts.
  results:
    id: The new credential's id, as `tools.credentials` lists it. The `credentials` methods use a different id for the same account.

types:
  ConnectToolHttpBody:
    authType: '`"http"` stores `api_key` at once. It works only for tools whose auth type is `user_http`; for others, even those that take a key, use `"oauth"`.'
    apiKey: The key that the tool's own service gave you, not your Nexus key.
  ConnectToolOAuthBody:
    authType: '`"oauth"` gives a link at which a person signs in or enters a key. Most tools connect in this way.'
    service: >-
      What to sign in to: a Nexus service name such as `"GMAIL"`, or a Pipedream app's slug such as `"google_sheets"`. `tools.get` does not return it.
  ConnectToolOAuthResponse:
    authorizationUrl: The link that the account's owner must open in a browser.
    handshakeId: Pass it to `wait_for_connection` or `poll_status`.
    expiresAt: When the handshake expires if nobody has completed it.
  CreatePipedreamCredentialBody:
    accountId: Pipedream's own id for the account, which starts with `apn_`. A handshake's `connection_id` is refused.
  HandshakeStatusResponse:
    status: "`PENDING` until the person has finished; the other states are final. After `EXPIRED`, call `connect` again."
    connectionId: The id of the stored credential. `None` unless `status` is `COMPLETED`.
    errorMessage: Why the handshake failed, in words for a person.
    errorCode: Why the handshake failed, for code to test. Some failures have no code, so `None` does not mean success.
    expiresAt: When the handshake expires if nobody has completed it.
