summary: Folders of agents.

methods:
  list:
    summary: List the folders, and which agent is in which.
    warning: With a key whose user is an ordinary member, you see only the folders that this user created.
  create: Create a folder for agents.
  update:
    summary: Rename or move a folder.
    warning: The service lets you move a folder into one of its own subfolders, which cuts both off from the top level. Repair that with `parent_id=None`.
  delete:
    summary: Delete a folder and keep its agents.
    warning: Its agents are left without a folder, and its subfolders move to the top level.
  assignAgent:
    summary: Set the folder that an agent is in; `folder_id=None` takes it out.
    warning: The call succeeds even if no agent has this id.
