summary: The tools that an agent may call.

methods:
  list: List an agent's tools.
  get: Fetch one of an agent's tools.
  create: Give an agent a tool.
  update: Change the given fields of an agent's tool.
  delete: Take a tool away from an agent.
  attachCollection: Give an agent a tool that searches a knowledge collection.

# The official type requires this, but the official examples leave it out.
fields:
  CreateAgentToolBody:
    agentInputSchema: { required: false }
