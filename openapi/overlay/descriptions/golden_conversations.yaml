shared:
  arguments:
    conversationId: The golden conversation's id, as `golden_conversations.create` or `golden_conversations.list` returns it.
    index: The turn's position in the conversation, counted from 0. It must be one of the agent's turns.
  results:
    sessionId: The emulator session in which the agent answered. Each `generate` uses a new one.
methods:
  list:
    agentId: Only the golden conversations for this agent. All of the organization's by default.
types:
  CreateGoldenConversationBody:
    agentId: The agent whose prompts will be scored, as `agents.list` returns its id. You cannot change it later.
    deploymentId: One of that agent's deployments, which evaluation runs use too. You cannot change it later.
    title: A name by which to recognize the conversation in `list`.
    description: Any notes on what the conversation tests.
    variant: >-
      The prompt variant that `generate` uses, as a name, an id or `"main"`. Its latest version is fixed now, so later saves have
      no effect. By default the live prompt is used.
  AddGoldenUserTurnBody:
    text: What the user says next. `generate` then proposes an answer to it.
  AcceptGoldenCandidateBody:
    content: Your own wording, to store in place of the proposal's. The proposal's tool calls are kept, and the turn is marked `edited`.
  SetGoldenTurnContentBody:
    content: The answer to expect from now on. The turn is marked `edited`.
  SetGoldenCheckpointBody:
    isCheckpoint: Whether evaluation runs test this turn. `False` does not remove its criteria.
    criteria: >-
      What to judge besides the match with the expected answer. A list replaces the stored criteria and `None` removes them; leave
      it out to keep them.
  GoldenCheckpointCriterion:
    _: A further test of an answer. Each one costs another call to the judge.
    name: The name that its scores carry as their `criterion`.
    rubric: Tells the judge what a good answer is like.
    weight: How much this criterion counts. The vendor states no range or default.
  GoldenConversation:
    status: Evaluation runs accept only `READY` conversations. A new one is a `DRAFT`.
    authoringVersionId: The prompt version that `generate` uses. `None` if it uses the live prompt.
    hasPendingCandidate: Whether there is a proposed answer that `accept` can keep.
  GoldenConversationDetail:
    _like: GoldenConversation
    turns: All the turns, from first to last.
  GoldenTurn:
    index: The turn's position in the conversation, counted from 0.
    toolCalls: The tools that the agent called for this answer. The judge sees them too.
    edited: Whether someone changed the text that the agent proposed.
    isCheckpoint: Whether evaluation runs test this turn. An agent's turn starts as a checkpoint, and a user's is never one.
    criteria: What is judged besides the match with the expected answer.
  GenerateGoldenCandidateResult:
    candidate: The proposed answer. It becomes a turn only when you call `accept`.
  GoldenCandidate:
    latencyMs: How long the agent took to answer, in milliseconds.
