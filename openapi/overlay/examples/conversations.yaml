chat.createSession: |
  session = client.chat.create_session(deployment_id)
  print(session.chat_id, session.expires_in_seconds)
chat.history: |
  for message in client.chat.history(deployment_id, token=token):
      print(message.role, message.text)
conversations.list: |
  for conversation in client.conversations.list(deployment_id=deployment_id):
      print(conversation.id, conversation.topic)
conversations.getMessages: |
  for message in client.conversations.get_messages(conversation_id):
      print(message.role, message.content)
conversations.updateStatuses: |
  # Take the conversation over, so that the agent stops answering.
  client.conversations.update_statuses(conversation_id, response_handling="MANUAL")
conversations.sendAgentMessage: |
  client.conversations.send_agent_message(conversation_id, content="It is refunded.")
emulator.sendMessage: |
  session = client.emulator.create_session(deployment_id)
  sent = client.emulator.send_message(deployment_id, session.id, content="Hi")
  if sent.status != "failed":
      answered = client.emulator.wait_for_reply(deployment_id, session.id)
      print(answered.messages[-1].content)
