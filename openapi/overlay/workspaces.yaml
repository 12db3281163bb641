summary: Shared drives of files.

methods:
  list: List the workspaces that this key may open, with their sizes; another key may see others.
  create: Create an empty workspace of the kind `DRIVE`.
  rename: Change a workspace's name; its slug stays.
  delete:
    summary: Delete a workspace.
    warning: >-
      All of its files are erased, and `restore` cannot bring them back. Roles and agents lose their links to it. If the
      call fails part way, the workspace stays listed; call again to finish.
  listFiles:
    summary: List one folder of a workspace.
    warning: The result's `folders` holds only the subfolders of the first page.
    paging: { style: cursor, parameter: continuationToken, items: files, next: nextToken }
  getFileUrl: Get a temporary link to a file.
  search:
    summary: Find text files by their content, front matter or path.
    warning: >-
      Nexus reads at most 1,000 files, so check the result's `truncated`, and only the first 256 KB of each. PDFs,
      images and files with no extension are never found, not even by name.
  restore:
    summary: Undo the deletion of a file or folder, for about 30 days afterwards.
    warning: A file that exists is left as it is, so this cannot undo an edit. The call also succeeds when it restores nothing; check the result's `count`.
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
