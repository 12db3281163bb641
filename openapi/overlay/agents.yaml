summary: Agents, with their tools, prompt versions and skills.

methods:
  list: List agents, by status or search text.
  get: Fetch an agent with its draft prompt and model settings.
  create:
    summary: Create an agent.
    warning: A `prompt` is published as the agent's first version.
  update:
    summary: Change the given fields of an agent.
    warning: >-
      A new `prompt` goes live on every deployment at once. `auto_publish=False` prevents that only if the agent already has a published version: until its
      first one, an agent serves its draft. `model_config` replaces all the model settings, so include those that you want to keep.
  delete:
    summary: Delete an agent.
    warning: Its tools and prompt versions are deleted too, and the API cannot restore them.
  duplicate:
    summary: Copy an agent with its prompt, settings and tools.
    warning: >-
      The copy uses the same connected accounts and collections as the original. It has no skills and no published version, so it serves its draft. Tool labels
      are rewritten ("Order lookup" becomes `order_lookup`), and a tool that your organization cannot use is left out without an error.
  uploadProfilePicture:
    summary: Set an agent's picture from an image file.
    warning: The previous picture is replaced.
  generateProfilePicture:
    summary: Have a model draw an agent's picture from its name and role.
    warning: It calls a model, which costs money, and replaces the previous picture.
