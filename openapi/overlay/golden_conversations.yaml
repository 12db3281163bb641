summary: Model conversations that prompts are scored against.

methods:
  create: Start a model conversation as a draft.
  list: List model conversations, latest first.
  get: Fetch a model conversation with its turns.
  delete:
    summary: Delete a model conversation and its turns.
    warning: This cannot be undone.
  addUserTurn: Add a user's message, which drops any answer not yet accepted.
  generate:
    summary: Have the agent propose an answer to the latest user turn.
    warning: It calls a model, which costs money.
  accept: Keep the proposed answer, or your own text in its place.
  setTurnContent: Rewrite one of the agent's turns.
  setCheckpoint: Choose whether an agent turn is scored, and by which criteria.
  ready: Mark a conversation that has a checkpoint as ready for evaluation.

numbers:
  GoldenCandidateTokensUsed.input: integer
  GoldenCandidateTokensUsed.output: integer
