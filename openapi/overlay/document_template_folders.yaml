summary: Folders of document templates.

methods:
  list: List the folders, and which template is in which.
  create: Create a folder for document templates.
  update: Rename or move a folder.
  delete: Delete a folder and keep its templates.
  assign: Move a template to a folder, or out of its folder with `folder_id=None`.
