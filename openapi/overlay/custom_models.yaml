summary: Language models on your own endpoints.

methods:
  list: List your own models, latest first, including the disabled ones.
  get: Fetch one of your own models.
  create:
    summary: Register a model endpoint of your own.
    warning: Nexus does not test the endpoint. A wrong URL or key shows only when an agent or AI task runs on the model.
  update: Change the given fields of one of your own models.
  delete:
    summary: Remove one of your own models.
    warning: This cannot be undone. First check that no agent or AI task uses the model.
