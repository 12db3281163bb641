summary: Folders of deployments.

methods:
  list: List the folders, and which deployment is in which.
  create: Create a folder for deployments.
  update: Rename or move a folder.
  delete: Delete a folder and keep its deployments.
  assign: Put a deployment in a folder, or in none with `folder_id=None`.
