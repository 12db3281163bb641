summary: The marketplace of tools, and running them.

methods:
  search:
    summary: Search the marketplace.
    paging: { style: offset, parameter: offset, items: tools, total: total }
  get: Fetch a marketplace tool with its actions and what they take.
  credentials: List the accounts connected to a tool.
  resolveOptions: List the values that a parameter can take for a connected account.
  skills:
    summary: List your workflows, AI tasks and collections that an agent can use as tools.
    paging: { style: offset, parameter: offset, items: skills, total: total }
  test:
    summary: Run an agent's tool once with the given input.
    warning: The action really happens, on the connected account.
  execute:
    summary: Run one action of a tool.
    warning: The action really happens; without `credential_id`, Nexus picks one of your connected accounts.
