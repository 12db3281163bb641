shared:
  results:
    role: The agent's job title.
    shortBio: The short text on the agent's card in the dashboard.
    bio: The longer text about the agent's background.
    profilePicture: The URL of the agent's picture.
    status: An agent created through the API starts as `ACTIVE`.
    model: The older way to name a model; `"DEFAULT"` if it was never set. The model in use is in the `model_config` that `agents.get` returns.

methods:
  list:
    status: Only agents in this state.
    search: Only agents whose first name, last name or role contains this text, in any letter case.

types:
  AgentDetail:
    id: The `agent_id` that other methods take.
    firstName: The first part of what the agent is called. Join it with `last_name` for display.
    lastName: The second part of what the agent is called. It cannot be set to an empty text.
    tags: All the tags in one string, separated by commas.
    gender: Used for the agent's persona and picture.
    modelConfig: The model in use and its settings. `None` if the stored settings lack a model name or a provider.
    modelName: The name of the platform model. If `model_config.custom_model_id` is set, this model is only the fallback.
    modelProvider: The provider of `model_name`, such as `"ANTHROPIC"`.
    playgroundFirstMessage: The greeting that the dashboard's playground opens with.
    prompt: >-
      The draft prompt, which is live only until a version is first published. Nexus wraps the Markdown in lines that start with `:::`. You can send it
      back as it is, and it is not wrapped again.
  CreateAgentBody:
    firstName: The first part of the agent's name. It must not be empty.
    lastName: The second part of the agent's name. It must not be empty.
    role: A job title, such as `"Billing assistant"`. It must not be empty.
    shortBio: A short text for the agent's card in the dashboard.
    bio: A longer text about the agent's background. Rules for its behaviour belong in `prompt`.
    tags: All the tags in one string, separated by commas. The service refuses a list.
    gender: Used for the agent's persona and picture.
    model: The older way to choose a model, which does not cover all providers. Use `model_config` instead.
    modelConfig: >-
      The model and its settings; `models.list` shows the choices. Without any model, the service picks an OpenAI one. `agents.skills` needs a model that has
      the code interpreter.
    modelName: A model id from `models.list`. Pass `model_provider` too, or the provider becomes `"OPEN_AI"` whatever the model is.
    modelProvider: The provider of `model_name`, such as `"ANTHROPIC"`. Without `model_name`, it is paired with the default OpenAI model, and no error says so.
    playgroundFirstMessage: The greeting that the dashboard's playground opens with. `None` means no greeting.
    prompt: The system prompt in Markdown, up to 1,000,000 characters. Without it, the agent starts with no prompt.
  UpdateAgentBody:
    _like: CreateAgentBody
    modelConfig: Replaces all the model settings. Leaving out its `custom_model_id` moves the agent from a custom model to the platform model.
    modelName: A model id from `models.list`. Alone, it keeps the other model settings. With `model_provider`, it resets them, temperature included.
    modelProvider: The provider of the model. Alone, it keeps the other model settings. With `model_name`, it resets them, temperature included.
    prompt: >-
      The new system prompt in Markdown, up to 1,000,000 characters. The old draft, if any, is saved as an `AUTO` version; then this text becomes the draft and
      a `CHECKPOINT` version.
    autoPublish: >-
      Whether to publish the new `prompt`; `True` by default, and ignored without `prompt`. With `False`, the published version stays live. If there is none,
      the new draft is live anyway.
  AgentsGenerateProfilePictureBody:
    customPrompt: Instructions about the picture's style, up to 2,000 characters.
  AgentsGenerateProfilePictureResponse:
    sizes: The URLs of resized copies of the picture, by size.
  AgentsUploadProfilePictureBody:
    file: The image, up to 10 MB.
  AgentSummary:
    id: The `agent_id` that other methods take.
    firstName: The first part of what the agent is called. Join it with `last_name` for display.
    lastName: The second part of what the agent is called. It cannot be set to an empty text.
