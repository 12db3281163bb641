shared:
  arguments:
    skillId: The skill's id, as `agents.skills.list` or `agents.skills.create` returns it.
    name: The name of the skill's directory in the agent's sandbox. Use 2 to 100 characters from `a-z`, `0-9` and `-`, with no `-` at either end.
    description: What the skill is for. Nexus does not take it from your `SKILL.md`.
    file: >-
      A ZIP with `SKILL.md` at the top or inside its only folder. The limits are 5 MB zipped, 20 MB unzipped, 500 files, 2 MB for each file and 255 characters
      for each path.
  results:
    name: The name of the skill's directory in the agent's sandbox.
    fileCount: How many files the skill's ZIP holds.
    sizeBytes: The size of the skill's files when unzipped.

types:
  AgentSkillDownloadUrl:
    url: A signed link to the ZIP, which works for 15 minutes.
  ListAgentSkillsResponse:
    totalCount: How many skills the agent has.
    totalSizeBytes: The unzipped size of all the agent's skills together.
  AgentSkill:
    id: Pass it, with the agent's id, to the other methods of `agents.skills`.
    description: What the skill is for. `None` if nobody has said.
