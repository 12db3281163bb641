summary: Example conversations with the right answers, which prompts are scored against.

methods:
  create:
    summary: Start a golden conversation as a draft.
    warning: Without the `PROMPT_EVAL` feature, your organization gets a 403.
  list: List golden conversations, latest first.
  get: Fetch a golden conversation with its turns.
  delete:
    summary: Delete a golden conversation and its turns.
    warning: This cannot be undone. Earlier evaluation runs keep their own copies of the turns that they used.
  addUserTurn: Add a user's message, which drops any answer not yet accepted.
  generate:
    summary: Have the agent propose an answer to the latest user turn.
    warning: The agent runs with its real tools, which costs money and can take minutes. The new proposal replaces any that you have not accepted.
    # The request lasts for the whole turn, which with tools can be far longer than the usual deadline.
    deadline: { seconds: 600 }
  accept:
    summary: Keep the proposed answer, or your own text in its place, as a checkpoint.
    warning: It fails if there is no proposal, so call `generate` first.
  setTurnContent: Rewrite one of the agent's turns for future evaluation runs.
  setCheckpoint: Choose whether an agent turn is scored, and by which criteria.
  ready: Mark a conversation that has a checkpoint as ready for evaluation; it stays editable.

numbers:
  GoldenCandidateTokensUsed.input: integer
  GoldenCandidateTokensUsed.output: integer
