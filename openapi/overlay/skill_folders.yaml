summary: Folders of skills.

methods:
  list: List the folders, and which skill is in which.
  create: Create a folder for skills.
  update: Rename or move a folder.
  delete:
    summary: Delete a folder of skills.
    warning: The vendor does not say what happens to the skills in it, so move them out first with `assign`.
  assign: Move a workflow or AI task to a folder, or out of its folder with `folder_id=None`.
