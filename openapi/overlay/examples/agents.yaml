agents.create: |
  agent = client.agents.create(
      first_name="Ada",
      last_name="Bot",
      role="Support",
      prompt="Be brief.",
  )
  print(agent.id)
agents.get: |
  agent = client.agents.get(agent_id)
  print(agent.first_name, agent.prompt)
agents.list: |
  for agent in client.agents.list(search="Support"):
      print(agent.id, agent.first_name)
agents.update: |
  client.agents.update(agent_id, prompt="Answer in the customer's language.")
agents.versions.createCheckpoint: |
  version = client.agents.versions.create_checkpoint(agent_id, auto_publish=False)
  print(version.id)
agents.versions.list: |
  for version in client.agents.versions.list(agent_id):
      print(version.name, version.is_production)
agents.versions.publish: |
  version = client.agents.versions.create_checkpoint(agent_id, auto_publish=False)
  client.agents.versions.publish(agent_id, version.id)
agents.tools.attachCollection: |
  client.agents.tools.attach_collection(agent_id, collection_id=collection_id)
deployments.create: |
  deployment = client.deployments.create(name="Shop", type="API", agent_id=agent_id)
  print(deployment.id)
deployments.list: |
  for deployment in client.deployments.list():
      print(deployment.name, deployment.type)
tools.search: |
  for tool in client.tools.search(q="mail"):
      print(tool.id, tool.name)
