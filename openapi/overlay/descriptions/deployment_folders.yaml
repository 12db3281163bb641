shared:
  arguments:
    folderId: The folder's id, as `deployment_folders.list` returns it.
types:
  CreateDeploymentFolderBody:
    name: The name to show. Several folders can have the same one.
    parentId: The folder to create it in. By default it is at the top level.
  UpdateDeploymentFolderBody:
    _like: CreateDeploymentFolderBody
    parentId: The folder to move it into. `None` moves it to the top level.
  AssignDeploymentToFolderBody:
    folderId: The deployment's new folder, or `None` for no folder. It leaves its old one, as it can be in only one.
  AssignDeploymentToFolderResponse:
    deploymentId: The deployment that the call moved.
    folderId: Where the deployment is now. `None` if it is in no folder.
    assigned: "`False` after `folder_id=None`, which is not a failure."
  DeploymentFolder:
    id: The `folder_id` for `deployment_folders.assign`, `update` and `delete`.
    name: What the dashboard calls the folder.
    iconUrl: Where to load the image that stands for the folder. `None` if it has none.
    parentId: The folder that contains this one. `None` at the top level.
  DeploymentFolderAssignment:
    deploymentId: The service does not check this value, so in old records it may not be a valid id.
    folderId: Matches the `id` of an entry in the same result's `folders`.
  ListDeploymentFoldersResponse:
    folders: Every folder in one flat list. `parent_id` gives the nesting.
    assignments: One entry for each deployment that is in a folder.
