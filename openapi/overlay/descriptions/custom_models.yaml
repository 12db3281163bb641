shared:
  arguments:
    customModelId: The model's `id`, as `custom_models.list` or `custom_models.create` returns it.

types:
  CreateCustomModelBody:
    displayName: The name that people see in Nexus, 1 to 100 characters.
    modelName: What your endpoint calls the model, such as `llama-3-70b`; 1 to 200 characters.
    baseUrl: The root URL of your endpoint, such as `https://api.example.com/v1`. It must use HTTPS.
    protocol: The API that your endpoint speaks. `openai` is the default and the only choice.
    apiKey: The key that Nexus sends to your endpoint. It is not your Nexus key, and no method returns it.
    enabled: With `False`, `models.list` hides the model, and whatever runs on it fails. `True` by default.
  UpdateCustomModelBody:
    _like: CreateCustomModelBody
    protocol: The API that your endpoint speaks. `openai` is the only choice.
    enabled: With `False`, `models.list` hides the model, and whatever runs on it fails.
  CustomModelSummary:
    id: Give this as `custom_model_id` to run an agent or AI task on the model.
    displayName: What people see when they choose a model. To select it in code, use `id` as `custom_model_id`.
    modelName: What your endpoint calls the model.
    baseUrl: The root URL of your endpoint.
    protocol: The API that your endpoint speaks. Agents can use all three, but AI tasks only `openai`.
    enabled: If `False`, the model can still be chosen by its id, but whatever runs on it fails.
