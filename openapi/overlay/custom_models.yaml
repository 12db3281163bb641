summary: Language models on your own endpoints.

methods:
  list: List your own models.
  get: Fetch one of your own models.
  create: Register a model endpoint of your own.
  update: Change the given fields of one of your own models.
  delete:
    summary: Remove one of your own models.
    warning: The API has no way to bring it back.
