summary: The language models on offer.

methods:
  list: List the models that an agent can use, including your own enabled ones.
