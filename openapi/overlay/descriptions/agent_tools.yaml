shared:
  arguments:
    toolId: The id that `agents.tools.list` or `agents.tools.create` returns, not the id of a marketplace tool.
    label: The tool's name, such as `"Look up an order"`. It must not be empty.
    description: A text that says what the tool is for.
    iconUrl: The address of an image to show for the tool.
    iconType: The kind of icon, such as `"url"`.
    type: "What the tool runs: a marketplace action (`PLUGIN`), or one of your workflows, AI tasks, collections or document templates."
    isActive: With `False`, the agent cannot use the tool. A new tool is active by default.
    fireAndForget: With `True`, the agent starts the tool, ends its turn and never sees the result. It is `False` by default for a new tool.

types:
  AgentToolConfig:
    id: The id of this agent's tool. The id of what it runs is in `config`.
    label: What this agent's tool is called, such as `"Look up an order"`. Change it with `agents.tools.update`.
    description: What the tool is for, as given to `agents.tools.create` or `update`.
    iconUrl: Where to load the image that stands for the tool. `None` if it has none.
    iconType: How the icon is given, such as `"url"`.
    type: What the tool runs. `PLUGIN` is an action of a marketplace tool.
    agentInputSchema: The arguments that the agent supplies, as a dict from each name to its JSON Schema.
    config: What the tool runs and with which account, under the API's own keys, such as `"toolId"` and `"toolCredentialId"`.
    isActive: Whether the agent can use the tool.
    fireAndForget: Whether the agent starts the tool and ends its turn without seeing the result.
  CreateAgentToolBody:
    agentInputSchema: >-
      The arguments that the agent supplies, such as `{"order": {"type": "string"}}`. The default, `{}`, means no arguments, or
      derives them from `config["parameters"]`. Otherwise it must name every parameter there whose handler is `"prompt"`. For a workflow, use only names from its
      `agent_input_schema`. A dict with only a `"properties"` key is misread as one argument, and the agent stops replying.
    config: >-
      What to run, under the API's own keys: `"workflowId"` for a workflow, `"collectionId"` for a collection, and `"toolId"` for a task, template or
      marketplace tool. The other keys are `"action"`, `"toolCredentialId"` (from `tools.credentials`), `"instructions"` and `"parameters"`. An unknown key
      fails with a 400.
  UpdateAgentToolBody:
    agentInputSchema: The complete new arguments, in the form that `create` takes. Pass `{}` to derive them from `config["parameters"]`; do not pass `None`.
    config: The complete new configuration, in the form that `create` takes. Keys that you leave out are removed.
  AttachCollectionBody:
    collectionId: The collection's id, as `skills.list_collections` or `skills.create_collection` returns it.
    label: The tool's name. The collection's name by default.
    description: What the tool is for. The collection's description by default.
    instructions: Your guidance on which questions the agent should use it for. There is no default.
