shared:
  arguments:
    folderId: The folder's id, as `folders.list` or `folders.create` returns it.
    name: The name shown in the dashboard. It must not be empty, and two folders may have the same one.
  results:
    parentId: The folder that contains this one, or `None` at the top level.

types:
  CreateFolderBody:
    parentId: The folder to create it in. Leave it out for the top level. An unknown id fails with a 500, not a 404.
  UpdateFolderBody:
    parentId: The folder to move it into, or `None` for the top level. If left out, the folder stays where it is.
  AssignAgentToFolderBody:
    folderId: The folder to move the agent to, or `None` for no folder. An agent is in one folder at most.
  AssignAgentToFolderResponse:
    agentId: The agent that the call moved.
    folderId: The agent's folder now, or `None` if it has none.
    assigned: Whether the agent was put in a folder. It may be missing, so rely on `folder_id`.
  ListFoldersResponse:
    folders: The folders of all levels in one list; `parent_id` gives the tree.
    assignments: One entry for each agent that is in a folder.
  AgentFolder:
    id: The `folder_id` for `folders.assign_agent`, `update` and `delete`.
    name: What the dashboard calls the folder.
    iconUrl: Where to load the image that stands for the folder. `None` if it has none.
  FolderAssignment:
    agentId: An agent is in one folder at most, so it appears in one entry at most.
    folderId: Matches the `id` of an entry in the same result's `folders`.
