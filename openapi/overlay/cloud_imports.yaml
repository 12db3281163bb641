summary: Bringing in documents that are kept in Notion, SharePoint or Google Drive.

methods:
  listProviders: List the providers and their abilities.
  browse:
    summary: List a folder at a provider.
    paging: { style: cursor, parameter: pageToken, items: items, next: nextPageToken }
  search:
    summary: Find a provider's files by name, if it supports that.
    paging: { style: cursor, parameter: pageToken, items: items, next: nextPageToken }
  import: Add a provider's items to the knowledge base.
  importGoogleDrive: Add Google Drive items to the knowledge base.
  importSharePoint: Add items of a SharePoint site to the knowledge base.
  importNotion: Add Notion items to the knowledge base.
