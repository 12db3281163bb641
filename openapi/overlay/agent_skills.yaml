summary: Bundles of files that teach an agent a skill.

methods:
  list: List an agent's skills and their sizes.
  create: Add a skill from a ZIP that holds `SKILL.md`, or a starter one if no file is given.
  get: Fetch the details of a skill.
  update: Change a skill's name or description.
  delete:
    summary: Remove a skill from an agent.
    warning: Its files are erased.
  uploadZip:
    summary: Upload a ZIP as a skill's content.
    warning: It replaces all of the skill's files.
  getDownloadUrl: Get a link to a skill's ZIP that lasts 15 minutes.
