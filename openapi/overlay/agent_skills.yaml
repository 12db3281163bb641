summary: Bundles of files that teach an agent a skill.

methods:
  list: List an agent's skills and their sizes.
  create:
    summary: Add a skill from a ZIP that holds `SKILL.md`, or a starter one if no file is given.
    warning: >-
      The agent's model must have the code interpreter (its name starts with `code-interpreter-`), or the call fails with a 400. An agent can have 20 skills. A
      conversation that has already begun does not get the new skill.
  get: Fetch a skill's name, description and size, but not its files.
  update:
    summary: Change a skill's name or description.
    warning: Pass at least one of the two. The skill's `SKILL.md` is not changed. The agent's model must have the code interpreter, or you get a 400.
  delete:
    summary: Delete one of an agent's skills.
    warning: Its files are erased for good. Use `get_download_url` first to keep a copy.
  uploadZip:
    summary: Upload a ZIP as a skill's content.
    warning: It replaces all of the skill's files. The agent's model must have the code interpreter, or you get a 400.
  getDownloadUrl: Get a link to a skill's ZIP that lasts 15 minutes.
