summary: The documents of the knowledge base.

methods:
  get: Fetch a document and how far it has been processed.
  uploadFile: Add a file to the knowledge base.
  createText: Add a piece of text to the knowledge base.
  addWebsite: Add a website's pages, by sitemap or by crawling.
  createGoogleSheet: Add a Google spreadsheet as a folder with a document for each sheet.
  list: List documents and their folders.
  update: Change how a document is named, described and tagged.
  delete:
    summary: Remove a document from the knowledge base.
    warning: The API has no way to bring it back.
  getDownloadUrl: Get a temporary link that saves a document's file.
  getPreviewUrl: Get a temporary link that shows a document in the browser.
  listChildren: List what a folder contains.
  reprocess: Have a document read and indexed again.
  createFolder: Create a folder for documents.

waiters:
  wait:
    polls: get
    summary: Wait until a document is ready, and for a folder all of its children too.

numbers:
  DocumentUrlResponse.expiresIn: integer
  AddWebsiteDocumentBodyConfig.max_depth: integer
  AddWebsiteDocumentBodyConfig.max_pages: integer
  DocumentMetadataInput: number
