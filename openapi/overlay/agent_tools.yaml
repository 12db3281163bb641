summary: The tools that an agent may call.

methods:
  list:
    summary: List an agent's tools.
    warning: Collections linked with `agent_collections.attach` are not included.
  get: Fetch one of an agent's tools.
  create:
    summary: Give an agent a tool.
    warning: Publish a workflow before you add it as a tool. The service accepts a draft workflow, but the tool then never runs and no error says so.
  update:
    summary: Change the given fields of an agent's tool.
    warning: "`config` replaces the whole configuration, and you must pass `type` with it."
  delete: Take a tool away from an agent, and keep the resource or account behind it.
  attachCollection: Give an agent a tool that searches a knowledge collection.

# The service requires this, but the official examples leave it out. So `{}` is sent in its place.
fields:
  CreateAgentToolBody:
    agentInputSchema: { required: false, schema: { default: {} } }
