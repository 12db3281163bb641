summary: Agents, with their tools, prompt versions and skills.

methods:
  list: List agents, by status or search text.
  get: Fetch an agent with its prompt and model settings.
  create: Create an agent.
  update:
    summary: Change the given fields of an agent.
    warning: A new `prompt` goes live at once, unless you pass `auto_publish=False`.
  delete:
    summary: Delete an agent.
    warning: Its tools and prompt versions go with it, and this cannot be undone.
  duplicate: Copy an agent with its settings and tools.
  uploadProfilePicture: Set an agent's picture from an image file.
  generateProfilePicture:
    summary: Have a model draw an agent's picture.
    warning: It calls a model, which costs money.
