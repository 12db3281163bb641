summary: Test conversations with a deployment.

methods:
  createSession: Start a test conversation.
  listSessions: List all of a deployment's test conversations.
  getSession: Fetch a test conversation with its messages.
  sendMessage:
    summary: Send a test message to the agent.
    warning: >-
      The live agent runs, with its real tools and costs. A deployment that is switched off or has no agent gives a 400. The
      answer is never in the result; `wait_for_reply` gets it. Check `status` first: `"failed"` does not raise, and no answer will
      come. `"processing"` means that the turn is taking over 25 seconds, so wait and do not send again.
  streamMessage:
    summary: Send a test message and read the agent's turn as events.
    warning: >-
      The live agent runs, with its real tools and costs, and goes on if you stop reading. A failed turn does not raise; check the
      `status` of the final `done` event.
  deleteSession:
    summary: Delete a test session and archive its conversation.
    warning: The session cannot be restored. Its messages stay in the inbox until you call `conversations.close`, and scenarios saved from it remain.
  saveScenario:
    summary: Keep a test conversation's user messages as a scenario to play again.
    warning: The agent's answers are not saved. A session with no messages gives a 400.
  listScenarios: List saved scenarios.
  getScenario: Fetch a scenario with its user messages.
  replayScenario:
    summary: Start playing a scenario in a new session.
    warning: >-
      This returns before the first message is sent; read the answers with `get_session`. The live agent runs, with its real tools
      and costs. Nexus does not check the answers, and a replay that fails shows only as a session with too few messages.
  deleteScenario:
    summary: Delete a saved scenario.
    warning: The API has no way to bring it back. The sessions of its earlier replays remain.

waiters:
  wait_for_reply:
    polls: getSession
    summary: Wait until the agent has answered the session's last user message.
    warning: >-
      If `send_message` returned `status="failed"`, no answer will come. The session does not show that failure, so this would
      wait until `timeout`. Check `status` before you call it.

members:
  EmulatorStreamEvent: Emulator*Event

numbers:
  EmulatorDebugInfoTokensUsed.input: integer
  EmulatorDebugInfoTokensUsed.output: integer
  EmulatorScenarioMessage.sequenceOrder: integer
