shared:
  arguments:
    credentialId: The credential's id, as `credentials.list` returns it. The ids from `tools.credentials` look alike but give a 404.
    handshakeId: The `handshake_id` that `credentials.connect` returned.

methods:
  list:
    source: Only credentials of this kind. All kinds by default.
    service: Only credentials with this `service` label. Tools can share a label, so use `tool_id` to learn whether one tool is connected.
    status: Only credentials last recorded in this state. All states by default.
    search: Text to find, in upper or lower case, in a name, an account's email or an API key connection's description. It does not look in `service`.
    toolId: Only credentials that this tool can run with. That leaves out every `oauth_connection` and `api_key_connection`.
    sortBy: The field that orders the list.
    sortOrder: "`asc` puts the lowest `sort_by` value first, and `desc` the highest."

types:
  ConnectCredentialOAuthBody:
    authType: >-
      `oauth` starts a sign-in that a person finishes in a browser, and needs `service`. `api_key` stores a key now, and
      needs `tool_id` and `api_key`.
    service: >-
      What to sign in to. Use a name that Nexus knows, such as `GMAIL` or `NOTION`, or a Pipedream slug, such as
      `google_sheets`. Any unknown name is looked up at Pipedream, so a typo gives a Pipedream error.
  ConnectCredentialApiKeyBody:
    _like: ConnectCredentialOAuthBody
    toolId: The tool that the key is for, as `tools.search` returns its id.
    apiKey: The secret that the tool's provider gave you. It is not your Nexus key.
    name: A label to tell this credential from others for the same tool.
  ConnectCredentialOAuthResult:
    _: A sign-in that has started. There is no credential until a person finishes it.
    authorizationUrl: The page that the person must open to allow access.
    handshakeId: Pass this to `credentials.wait_for_connection`. It is not always a UUID.
    expiresAt: The time by which the person must finish, in UTC.
  ConnectCredentialApiKeyResult:
    credentialId: >-
      The id for the methods of `credentials` and `credentials.cards`. If it is `None`, the key was stored but only
      `tool_credential_id` refers to it.
    toolCredentialId: The id that `tools.credentials` shows and `tool_connection.delete_credential` needs.
  UpdateCredentialBody:
    name: Your new label for it, which cannot be empty. The account's name at its provider does not change.
    description: A new note on the credential. `None` removes the note.
  Credential:
    _: A connected account. It never includes the secret.
    source: Its kind. A `tool_credential` serves one tool, and the other two kinds serve the whole organization.
    service: A label for display. Different tools can have the same one; `tool_id` is exact.
    name: Your label for it. An OAuth credential with no label shows the account's name here.
    accountIdentifier: Which account it is at the provider. Renaming the credential does not change this.
    status: The state that Nexus last recorded. Reading it does not test the connection.
    toolId: The tool that a `tool_credential` serves. `None` for the other kinds.
