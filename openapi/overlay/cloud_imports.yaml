summary: Bringing in documents that are kept in Notion, SharePoint or Google Drive.

methods:
  listProviders: List the providers and what each can do, whether or not you have connected one.
  browse:
    summary: List what is directly inside a folder at a provider.
    paging: { style: cursor, parameter: pageToken, items: items, next: nextPageToken }
  search:
    summary: Find a provider's files by name, if it supports that.
    paging: { style: cursor, parameter: pageToken, items: items, next: nextPageToken }
  import:
    summary: Add a provider's items to the knowledge base.
    warning: >-
      Items that Nexus cannot read are skipped without an error, so check `imported_count`; the call fails only if all are skipped. Indexing continues
      afterwards; `documents.wait` waits for it. Later edits at the provider are not copied.
  importGoogleDrive:
    summary: Add Google Drive items to the knowledge base.
    warning: >-
      Items that Nexus cannot read are skipped without an error, so check `imported_count`; the call fails only if all are skipped. Indexing continues
      afterwards; `documents.wait` waits for it. Later edits in Google Drive are not copied.
  importSharePoint:
    summary: Add items of a SharePoint site to the knowledge base.
    warning: >-
      Items that Nexus cannot read are skipped without an error, so check `imported_count`; the call fails only if all are skipped. Indexing continues
      afterwards; `documents.wait` waits for it. Later edits in SharePoint are not copied.
  importNotion:
    summary: Add Notion items to the knowledge base.
    warning: >-
      Items that Nexus cannot read are skipped without an error, so check `imported_count`; the call fails only if all are skipped. Indexing continues
      afterwards; `documents.wait` waits for it. Later edits in Notion are not copied.
