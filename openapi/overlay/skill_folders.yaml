summary: Folders of skills.

methods:
  list: List the folders, and which skill is in which.
  create: Create a folder for skills.
  update: Rename or move a folder.
  delete: Delete a folder of skills.
  assign: Put a skill in a folder, or in none with `folder_id=None`.
