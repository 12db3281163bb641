shared:
  arguments:
    documentId: The document's id, as `documents.list` or the call that added it returns it.
    name: The name to list it under. Searches by name match this text.
    description: A note about what the document contains.
    metadata: >-
      Values that `skills.query_collection` can filter on, such as `{"country": "BE"}`. Numbers and booleans are stored as strings. A list is stored, but no
      filter matches it.
  results:
    type: The kind of content, such as `"PDF"`, `"TEXT"`, `"WEBSITE_PAGE"` or `"FOLDER"`.
    sourceType: How the document was added, such as `"FILE"` or `"WEBSITE"`. It can be `None` for an upload.
    status: >-
      `PENDING`, `PROCESSING` or `SYNCING` while Nexus works on it, then `READY` or `ERROR`. Queries find only `READY` documents. A folder can be `READY` before
      its children are.
    isFolder: Whether it holds other documents and has no text of its own.

methods:
  list:
    type: Only documents with this kind of content.
    status: Only documents in this state. `READY` means that indexing succeeded.
    parentId: Only documents in the folder with this id.
    collectionId: Only documents in the collection with this id.
    search: Only documents whose name matches this text. The content is not searched.
    isFolder: "`True` for only folders, `False` for no folders. Both by default."
  listChildren:
    documentId: The id of a folder, such as `create_folder` or `add_website` returns.

types:
  AddWebsiteDocumentBody:
    url: The site's address, where a crawl starts.
    mode: '`"crawl"` follows links from `url`. `"sitemap"` fetches only the `urls` in `config`.'
    config: The limits of a crawl, or the pages to fetch in `"sitemap"` mode.
    metadata: Values that every page gets, for `skills.query_collection` to filter on. Numbers and booleans are stored as strings.
  AddWebsiteDocumentBodyConfig:
    urls: The pages to fetch in `"sitemap"` mode.
    max_depth: How many links away from the first page a crawl goes, 3 by default.
    max_pages: The most pages that a crawl fetches, 500 by default.
  AttachCollectionDocumentsBody:
    documentIds: Ids of documents or folders. Repeats, and documents that are already attached, are ignored.
  CreateDocumentFolderBody:
    parentId: The folder to create it in. Leave it out for the top level.
  CreateGoogleSheetDocumentBody:
    url: >-
      The spreadsheet's link. It must be shared with everyone who has the link, because Nexus does not use your Google account here. For a private one, use
      `cloud_imports.import_google_drive`.
    metadata: Options for reading the tabs.
  CreateGoogleSheetDocumentBodyMetadata:
    hasHeaderRow: Whether the first row holds the column names. `True` by default.
  CreateTextDocumentBody:
    content: The text to index. `update` cannot change it later.
  DocumentsUploadFileBody:
    file: The file to index. In a `.md` or `.txt` file, YAML front matter becomes metadata; for the same key, `metadata` wins.
  UpdateDocumentBody:
    tags: The complete new list of tags.
    metadata: The complete new metadata. Keys that you leave out are removed, so start from what `get` returns.
  DocumentDetail:
    id: The `document_id` that other methods take, such as `documents.wait`.
    name: The text that `documents.list(search=...)` matches. An upload starts with its file's name.
    description: A note about the content. Lists leave it out, and searches do not read it.
    mimeType: The media type, which may be only a guess from the file name. `type` is more reliable.
    sourceUrl: The address of the web page or spreadsheet that it came from.
    size: The file's size in bytes.
    errorMessage: Why processing failed, if `status` is `ERROR`.
    totalChildren: How many documents the folder holds. A `READY` website folder with 0 found no page.
    readyChildren: How many of the folder's documents are indexed.
    processingChildren: How many of the folder's documents are being indexed now.
    pendingChildren: How many of the folder's documents wait to be indexed.
    errorChildren: How many of the folder's documents could not be indexed.
    processingProgress: The progress of a crawl, from 0 to 100. Only a website folder has it; for other documents it stays 0, even when they are `READY`.
    tags: Your own labels. `documents.update` replaces the whole list.
    metadata: The values that you stored for filtering. After an `update`, queries see them only once you `reprocess` the document.
  DocumentSummary:
    id: The `document_id` that other methods take, such as `documents.wait`.
    name: For a web page, this is the end of its URL's path, so it is empty for a home page.
    displayName: The name that the dashboard shows, such as a web page's title. `None` means that it shows `name`.
    parentId: The folder that contains it, or `None` at the top level.
  DocumentUrlResponse:
    url: A signed link that expires, so do not store it.
    fileName: A suitable name for the downloaded file.
    mimeType: The file's media type, or `None` if Nexus does not know it.
    expiresIn: How many seconds the link works for, usually 3,600.
  GoogleSheetResult:
    folder: The folder that holds the tabs. Pass its id to `documents.wait`.
    sheets: One document for each tab.
    message: A sentence for people to read. Do not test its wording in a program.
  ReprocessDocumentResponse:
    status: Always `"PROCESSING"`.
    message: Says whether this call started the work or it had already started.
  AttachCollectionDocumentsResponse:
    message: A sentence for people to read. Do not test its wording in a program.
  DeleteDocumentResponse:
    id: Repeats the id that you asked to delete.
    deleted: Never `False`, because a deletion that fails raises an error.
  DocumentInfo:
    id: The `document_id` that other methods take, such as `documents.wait`.
    name: The text that `documents.list(search=...)` matches. An upload starts with its file's name.
