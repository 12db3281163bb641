summary: Folders of document templates.

methods:
  list: List the folders, and which template is in which.
  create: Create a folder for document templates.
  update: Rename or move a folder.
  delete: Delete a folder and keep its templates.
  assign: Put a template in a folder, or in none with `folder_id=None`.
