shared:
  arguments:
    sessionId: The session's id, as `emulator.create_session` or `emulator.list_sessions` returns it.
    scenarioId: The scenario's id, as `emulator.save_scenario` or `emulator.list_scenarios` returns it.
  results:
    chatId: The conversation's id in the inbox, which the `conversations` methods accept.
    participantId: Who sent the message, such as `participant_1`.
methods:
  listScenarios:
    deploymentId: Only the scenarios recorded on this deployment. All of the organization's by default.
types:
  CreateEmulatorSessionBody:
    participants: Up to 20 pretend users, who get the ids `participant_1`, `participant_2` and so on. By default there is one, named "Test User".
  CreateEmulatorSessionBodyParticipant:
    identifier: The user's address as the agent will see it, such as a phone number (256 characters at most). By default Nexus makes one up.
    displayName: The name that the user goes by, 256 characters at most.
  SendEmulatorMessageBody:
    content: The user's message, from 1 to 100,000 characters long.
    participantId: Who sends it, as the `id` of one of the session's `participants`. The first one by default.
    knowledgeIds: The ids of knowledge documents that go with the message.
    images: The URLs of images that go with the message.
    externalUserId: The sender's id in your own system, by which Nexus finds the customer.
    customerId: The customer to link the session to, as `customers.list` returns the id.
  SaveEmulatorScenarioBody:
    name: The name to list the scenario under, 1 to 200 characters.
    description: Notes on the scenario, 1,000 characters at most.
    deploymentId: The deployment that the session belongs to. Any other gives a 403.
  ReplayEmulatorScenarioBody:
    deploymentId: The scenario's own `deployment_id`. Any other gives a 403.
  EmulatorSession:
    chatId: The conversation's id in the inbox, which the `conversations` methods accept. `None` before the first message.
    emulatedChannelType: The channel that the session imitates.
  EmulatorSessionDetail:
    _like: EmulatorSession
    messages: All the messages up to now, including the agent's answers.
  EmulatorParticipant:
    id: Assigned by Nexus, such as `participant_1`. `send_message` takes it as `participant_id`.
    identifier: The user's address as the agent sees it.
  EmulatorMessage:
    type: >-
      `"AI"` for what the agent wrote. One turn can have several such messages.
    hasToolCalls: >-
      `True` if the agent called a tool here, so the turn goes on. The answer is the `"AI"` message for which it is `False`. Older
      servers do not send it.
  EmulatorSendMessageResult:
    status: >-
      `"completed"` if the agent has answered, `"processing"` if it is still working, and `"failed"` if it never will. Older
      servers send none, and respond only after the turn.
    debug: Details of the turn, without its prompt or answer. `None` while it is `"processing"`.
  EmulatorDebugInfo:
    tokensUsed: Can be all zeros, because usage is recorded after a delay. Use `tracing` for figures that you rely on.
    latencyMs: How long the turn took, in milliseconds.
    toolsInvoked: The tools that the agent called during the turn.
  EmulatorStartEvent:
    _: The first event of every stream.
  EmulatorTokenEvent:
    delta: The next piece of the answer. Join the pieces to get its text.
  EmulatorThinkingEvent:
    delta: The next piece of the model's reasoning. Not every model sends any.
  EmulatorToolCallEvent:
    status: Each call has two events, one when it begins and one when it ends.
    toolCallId: The same in both events of one call.
  EmulatorMessageEvent:
    _: A message is complete.
    contentType: >-
      `"AI"` if the message is the agent's answer.
    content: The whole message, with its words under `"text"`.
  EmulatorErrorEvent:
    _: The turn failed. The stream still ends with a `done` event.
  EmulatorDoneEvent:
    _: The last event of every stream.
    status: >-
      `"processing"` means that the stream ended before the turn did; `wait_for_reply` then gets the answer.
  EmulatorScenario:
    deploymentId: Where it was recorded, which is the only deployment that can replay it.
    messageCount: The number of user messages. The agent's answers do not count.
  EmulatorScenarioDetail:
    _like: EmulatorScenario
    messages: The user messages in the order in which they are replayed.
  EmulatorScenarioMessage:
    delayMs: The pause before this message in milliseconds, 30,000 at most.
  ReplayScenarioResponse:
    sessionId: The session created for this replay. Pass it to `get_session` to follow the answers.
    chatId: The conversation's id in the inbox. `None` before the first message.
