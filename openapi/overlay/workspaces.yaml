summary: Shared drives of files.

methods:
  list: List the workspaces that this key may open, with their sizes.
  create: Create a workspace.
  rename: Change a workspace's name; its slug stays.
  delete:
    summary: Delete a workspace.
    warning: All of its files are erased.
  listFiles:
    summary: List one folder of a workspace.
    paging: { style: cursor, parameter: continuationToken, items: files, next: nextToken }
  getFileUrl: Get a temporary link to a file.
  search: Find text files by their content or front matter.
  restore: Bring back a recently deleted file or folder.
  mintMountCredentials:
    summary: Get S3 credentials that reach a workspace for one hour.
    warning: "Keep the result secret: it works until it expires, even if the API key is revoked."

numbers:
  WorkspaceSearchResponse.scanned: integer

# The manifest allows more here than the official type does.
fields:
  WorkspaceListing:
    references:
      schema: { type: array, items: {} }
