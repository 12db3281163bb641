summary: Folders of agents.

methods:
  list: List the folders, and which agent is in which.
  create: Create a folder for agents.
  update: Rename or move a folder.
  delete: Delete a folder and keep its agents.
  assignAgent: Put an agent in a folder, or in none with `folder_id=None`.
