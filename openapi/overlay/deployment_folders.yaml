summary: Folders of deployments.

methods:
  list: List all folders, nested ones included, and which deployment is in which.
  create: Create a folder for deployments.
  update: Rename or move a folder.
  delete:
    summary: Delete a folder and keep what is in it.
    warning: Its deployments keep running, in no folder. Its subfolders move to the top level.
  assign: Choose the folder that holds a deployment, or none with `folder_id=None`.
