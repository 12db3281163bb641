shared:
  arguments:
    folderId: The folder's id, as `skill_folders.list` or `skill_folders.create` returns it.
    name: The name shown in the dashboard. Two folders may have the same one.
  results:
    parentId: The folder that contains this one, or `None` at the top level.
    skillId: The id of the workflow or AI task.

types:
  CreateSkillFolderBody:
    parentId: The folder to create it in. Leave it out for the top level.
  UpdateSkillFolderBody:
    _like: UpdateFolderBody
  AssignSkillToFolderBody:
    skillId: The id of one of your workflows or AI tasks.
    folderId: The folder to move the skill to, or `None` for no folder.
  AssignSkillToFolderResponse:
    folderId: The skill's folder now, or `None` if it has none.
    assigned: "`False` if the call took the skill out of its folder."
  ListSkillFoldersResponse:
    _like: ListFoldersResponse
    assignments: One entry for each workflow or AI task that is in a folder.
