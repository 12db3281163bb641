summary: Test conversations with a deployment.

methods:
  createSession: Start a test conversation.
  listSessions: List a deployment's test conversations.
  getSession: Fetch a test conversation with its messages.
  sendMessage:
    summary: Send a test message to the agent.
    warning: A slow turn comes back as `processing`, and the answer is never in the result; `wait_for_reply` gets it.
  streamMessage: Send a test message and read the agent's turn as events.
  deleteSession:
    summary: Delete a test conversation.
    warning: The API has no way to bring it back.
  saveScenario: Keep a test conversation as a scenario to play again.
  listScenarios: List saved scenarios.
  getScenario: Fetch a scenario with its messages.
  replayScenario: Start playing a scenario to a deployment.
  deleteScenario:
    summary: Delete a saved scenario.
    warning: The API has no way to bring it back.

waiters:
  wait_for_reply:
    polls: getSession
    summary: Wait until the agent has answered the session's last user message.

members:
  EmulatorStreamEvent: Emulator*Event

numbers:
  EmulatorDebugInfoTokensUsed.input: integer
  EmulatorDebugInfoTokensUsed.output: integer
  EmulatorScenarioMessage.sequenceOrder: integer
