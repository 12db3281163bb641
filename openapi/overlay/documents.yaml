summary: The documents of the knowledge base.

methods:
  get: Fetch a document's details and processing state, but not its text.
  uploadFile:
    summary: Add a file to the knowledge base.
    warning: >-
      Indexing continues after the call returns; `wait` waits for it. The document is in no collection until you call `skills.attach_documents_to_collection`.
  createText:
    summary: Add a piece of text to the knowledge base.
    warning: >-
      Indexing continues after the call returns; `wait` waits for it. The document is in no collection until you call `skills.attach_documents_to_collection`.
  addWebsite:
    summary: Add a website's pages as a folder, by crawling or from a list of URLs.
    warning: >-
      The folder is `READY` before its pages are, so use `wait`. `mode="sitemap"` reads no sitemap: without `urls` in `config` it succeeds and fetches nothing.
      Each call makes a new folder, even for the same site. Menus, headers and footers are not kept.
  createGoogleSheet:
    summary: Add a Google spreadsheet as a folder with a document for each tab.
    warning: The folder is `READY` before its tabs are, so use `wait`. Nexus keeps a copy, and reads a changed tab again only when you `reprocess` it.
  list: List the documents and folders of all levels.
  update:
    summary: Change how a document is named, described and tagged, but not its content.
    warning: "`metadata` and `tags` each replace the whole stored value. Queries filter on the old metadata until you call `reprocess`."
  delete:
    summary: Delete a document from the knowledge base and from all its collections.
    warning: >-
      This cannot be undone. Deleting a folder also deletes everything in it, which can take longer than 30 seconds. After a timeout, the service goes on
      deleting.
    deadline: { seconds: 600 }
  getDownloadUrl:
    summary: Get a temporary link that saves a document's file.
    warning: Text documents, crawled pages and folders have no file, so they give a 404.
  getPreviewUrl:
    summary: Get a temporary link that shows a document in the browser.
    warning: Text documents, crawled pages and folders have no file, so they give a 404.
  listChildren: List what is directly inside a folder.
  reprocess:
    summary: Have a document read from its source and indexed again.
    warning: The work continues after the call returns; `wait` waits for it. A folder fails with a 400, so pass each of its documents instead.
  createFolder: Create a folder for documents.

waiters:
  wait:
    summary: Wait until a document is ready, and so is everything in it, such as a sheet's tabs.
    polls: get

numbers:
  DocumentUrlResponse.expiresIn: integer
  AddWebsiteDocumentBodyConfig.max_depth: integer
  AddWebsiteDocumentBodyConfig.max_pages: integer
  DocumentMetadataInput: number
