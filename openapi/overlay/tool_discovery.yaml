summary: The marketplace of tools, and running them.

methods:
  search:
    summary: Search the marketplace.
    paging: { style: offset, parameter: offset, items: tools, total: total }
  get: Fetch a marketplace tool with its actions and what they take.
  credentials: List the accounts connected to a tool.
  resolveOptions:
    summary: List the values that a parameter can take for a connected account.
    repeatable: true
  skills:
    summary: List your workflows, AI tasks and collections that an agent can use as tools.
    paging: { style: offset, parameter: offset, items: skills, total: total }
  test:
    summary: Run an agent's tool once with the given input.
    warning: 'The action really happens, on the connected account. If it fails, no error is raised: the result has `status="error"`.'
  execute:
    summary: Run one action of a tool.
    warning: >-
      The action really happens, with all the rights of the account unless you pass `access_card_id`.
      `success` can be `True` although the action failed, so read `result` too. Nexus
      does not check `input` against the action's parameters.

# The official type lacks this field, which the vendor's CLI documents for the route.
fields:
  ExecuteToolDirectBody:
    accessCardId: { schema: { type: string } }
