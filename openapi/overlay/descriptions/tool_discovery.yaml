shared:
  arguments:
    toolId: The tool's id, as `tools.search` returns it.
  results:
    type: How the tool is integrated, such as `"PIPEDREAM"` or `"CUSTOM_MANIFEST"`. `tools.search` can filter on it.
    imageUrl: The address of the tool's logo.
    total: The number of matches on all pages together.

methods:
  search:
    q: Words to search for, such as `"calendar"`. Without them, all tools are listed.
    category: Only tools in this category; the response's `facets` has the names. An unknown name gives no tools and no error.
    type: 'Only tools that are integrated in this way: `"API"`, `"APIFY"`, `"CUSTOM_MANIFEST"`, `"MANIFEST"`, `"MCP"`, `"PIPEDREAM"` or `"WEBHOOK"`.'
  skills:
    type: Only skills of this kind. All three kinds by default.
    search: Only skills whose name or description matches this text.
  get:
    actionsLimit: The most actions to include, from 1 to 200. All by default; compare with `total_actions` to be sure.
    actionsOffset: How many actions to skip, 0 by default. Each call returns one part; leave this and `actions_limit` out to get all the actions at once.
    actionsSearch: Only actions with this text in their key, name or description, in any letter case.
  test:
    toolConfigId: The id that `agents.tools.list` returns, not the id of a marketplace tool.

types:
  ExecuteToolDirectBody:
    accessCardId: An access card of this credential, which limits what the call may do. Without it, the call has all the account's rights.
    action: The `key` of one of the actions that `tools.get` returns.
    input: The action's arguments, by parameter name. Nexus removes empty strings and `None` values before it runs the action.
    credentialId: The account to act on, from `tools.credentials` or `credentials.list`. By default Nexus takes the tool's first active one.
  ExecuteToolDirectResponse:
    success: Whether Nexus got a response from the tool. It does not show that the action worked.
    toolId: Repeats the `tool_id` that you passed.
    action: Repeats the `action` that you passed.
    result: What the action returned. When a Pipedream action fails, this is a string that starts with `"Pipedream action"` and gives the reason.
  MarketplaceToolDetail:
    id: The `tool_id` for `tools.execute` and `tools.credentials`.
    name: The product that the tool works with, as the marketplace shows it.
    description: The marketplace's text about the tool.
    authType: How an account signs in, such as `"oauth"` or `"keys"`, or `"none"` if no account is needed.
    actions: What the tool can do, narrowed by any `actions_limit`, `actions_offset` and `actions_search`.
    totalActions: The number of actions before `actions_limit` and `actions_offset` are applied.
  MarketplaceToolItem:
    id: Pass it to `tools.get` to see the tool's actions.
    name: The product that the tool works with, as the marketplace shows it.
    description: The marketplace's text about the tool.
    category: A value for the `category` filter of `tools.search`.
  RemoteOption:
    label: The text to show to a person.
    value: What to pass for the parameter if this option is chosen.
  ResolveRemoteOptionsBody:
    componentId: The `key` of the action, as `tools.get` returns it.
    propName: The `name` of a parameter of that action that has `remote_options=True`.
    credentialId: The account whose options to list, from `tools.credentials`.
    configuredProps: The values chosen so far, by parameter name. Options often depend on them, as a spreadsheet's tabs depend on the spreadsheet.
  SearchMarketplaceToolsResponse:
    tools: One page only. Iterate the result itself for the later pages too.
    facets: The categories, each with its number of tools.
  SkillItem:
    id: The id of the workflow, AI task or collection itself, which goes in the `config` of `agents.tools.create`.
    name: What people call the workflow, AI task or collection.
    description: A note on its purpose, if anyone wrote one.
    type: '`"WORKFLOW"`, `"TASK"` or `"COLLECTION"`.'
  TestAgentToolBody:
    input: The arguments that the agent would supply, by name.
  TestAgentToolResponse:
    status: '`"error"` if the tool failed. No exception is raised for that.'
    output: What the tool returned, in the tool's own format.
    error: Why the tool failed, if it did.
    executionTimeMs: The tool's running time, in milliseconds.
  ToolAction:
    key: Pass it as `action` to `tools.execute`, or as `component_id` to `tools.resolve_options`.
    name: What to show to people. `tools.execute` takes `key`.
    description: The marketplace's text about the action.
    parameters: What you can put in the `input` of `tools.execute`.
  ToolActionParameter:
    name: The key to use in `input` and `configured_props`.
    type: The kind of value, such as `"integer"` or `"string[]"`.
    label: The name to show to a person.
    description: Help for whoever fills the value in.
    required: Whether the action needs a value. Nexus does not check this before it runs the action.
    default: The value that applies if you give none.
    remoteOptions: Whether the choices depend on the connected account. If so, `tools.resolve_options` lists them.
    schema: The JSON Schema of a list or object parameter. Only tools made from an OpenAPI document have it.
  ToolCredential:
    id: The `credential_id` for this tool's methods. The `credentials` methods use a different id for the same account.
    name: The label that tells this account from the tool's other accounts.
    type: How the account was connected, such as by OAuth or with a key.
  ListSkillsResponse:
    skills: One page only. Iterate the result itself for the later pages too.
  ListToolCredentialsResponse:
    credentials: The accounts that are connected. Pass one's `id` to `tools.execute` as `credential_id`.
  ResolveRemoteOptionsResponse:
    options: The choices that the connected account has for that parameter.
