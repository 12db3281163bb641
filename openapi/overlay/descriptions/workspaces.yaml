shared:
  arguments:
    slug: The workspace's `slug`, as `workspaces.list` returns it. If your own workspace and a shared one both have it, it means your own.
    workspaceId: The workspace's `id`. You need it only to choose a shared workspace whose slug one of your own also has.
  results:
    slug: The name by which methods refer to the workspace. It is made from the first `name`, and never changes.
    isShared: "`True` if it is shared with every organization, and `False` if yours owns it. Whether it is read-only depends on `kind`."
    kind: A `DRIVE` can be read and written. A `CODE` workspace shows the files of a git project, and is read-only.
    vibeGitProjectId: The git project that a `CODE` workspace shows. `None` for a `DRIVE`.
    path: The file's path from the top of the workspace, such as `notes/plan.md`.
    size: The file's size in bytes.
    lastModifiedAt: When a file in it last changed, in UTC. `None` if it has no files.

methods:
  list:
    include: "`True` also fills each workspace's `stats.folders` with the size of every top-level folder. `False` by default."
  listFiles:
    path: The folder to list, such as `notes`. The top of the workspace by default.
    continuationToken: The `next_token` of an earlier page. Iterating the result passes it for you.
  getFileUrl:
    path: The file's `path`, as `workspaces.list_files` or `workspaces.search` returns it.
  search:
    query: Text to find in a file's content, front matter or path, in upper or lower case. Give this, `frontmatter` or both.
    frontmatter: Conditions such as `["status=done"]`, which a file must all meet. A list in front matter is compared as one text, such as `a, b`.
    path: Search only in this folder. The whole workspace by default.
    limit: The most files to return, 50 by default and 200 at most. There are no further pages.

types:
  CreateWorkspaceBody:
    name: The name to show, with at least one letter or digit. Nexus makes the permanent slug from it, and refuses a slug that your organization already has.
  RenameWorkspaceBody:
    name: The name to show from now on. Mounts and grants are not affected.
  RestoreWorkspaceBody:
    path: Where the file or folder was, such as `notes/plan.md`, without a `/` at the start. For a folder, all its deleted files return.
  MintWorkspaceMountCredentialsBody:
    access: >-
      The most that the credentials should allow. The default, `read-write`, includes deleting. You may get less without
      an error, so check the result's `access`.
  DeleteWorkspaceResponse:
    deleted: Always `True`, because a deletion that fails raises an error.
  RestoreWorkspaceResponse:
    restored: The paths of the files that returned. Folders are not listed.
    count: The length of `restored`. It is 0 if the path was deleted too long ago, still exists or never did.
  WorkspaceStats:
    folders: The totals for each top-level folder, in order of `path`. `None` unless you listed with `folder_stats=True`.
  WorkspaceFolderStats:
    path: The name of a folder at the top of the workspace.
  WorkspaceFolderEntry:
    name: The folder's own name, without the path to it.
  WorkspaceListing:
    folders: The subfolders on this page only. Later pages can have more.
    files: The files on this page. Iterate the result itself to get those of all pages.
    hasMore: Whether another page follows.
    nextToken: The `continuation_token` for the next page.
  WorkspaceFileUrl:
    url: A signed link that downloads the file without an API key, until it expires.
  WorkspaceSearchHit:
    snippet: The text near the match. `None` if only the path or front matter matched.
    frontmatter: The keys and values at the head of the file, as text. `None` for a file without front matter.
    matchedIn: Each part of the file that matched. There can be several.
  WorkspaceSearchResponse:
    scanned: How many files Nexus opened, which can be fewer than the workspace has.
    truncated: "`True` if Nexus stopped at its limit of 1,000 files, so matches may be missing. Use `path` to search fewer files."
  WorkspaceMountCredentials:
    workspace: The workspace that Nexus chose for your `slug` and `workspace_id`.
    organization: The organization of your API key. It does not own the workspace if that is shared.
    access: What the credentials allow. The key's scopes or the kind of workspace can make it less than you asked for.
    storage: Where the files are in S3.
    credentials: Temporary AWS keys for an S3 client. They cannot be revoked, so keep them out of logs.
    expiresAt: When the keys stop working, in UTC.
  WorkspaceMountCredentialsOrganization:
    name: Its current name. `None` if Nexus could not find it.
  WorkspaceMountCredentialsStorage:
    prefix: The slug followed by `/`. The credentials work only for objects under it.
  Workspace:
    id: For `roles.grant_workspace`. The methods of `workspaces` take `slug`.
    name: What people see. `workspaces.rename` changes it, and leaves `slug` as it is.
    vibeGitProjectId: Where the files of a `CODE` workspace come from, as a git project's id. `None` for a `DRIVE`.
  WorkspaceSummary:
    id: For `roles.grant_workspace`. The methods of `workspaces` take `slug`.
    name: What people see. `workspaces.rename` changes it, and leaves `slug` as it is.
