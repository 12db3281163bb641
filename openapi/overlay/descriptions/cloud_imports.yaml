shared:
  arguments:
    provider: Where the files are kept, as the `slug` that `list_providers` returns.
    connectionId: The UUID of an account that you connected in the dashboard. An unknown or expired connection is reported as if your API key were wrong.
    siteId: The SharePoint site's id, which the dashboard shows under the connected account. SharePoint needs it, and other providers ignore it.
    pageToken: Where to continue, as an earlier page's `next_page_token`. Iterating the result passes it for you.
    itemIds: The provider's ids of the items, as `browse` or `search` returns them for the same connection.
    parentId: The Nexus folder to import into, from `documents.create_folder`. The top level by default.

methods:
  browse:
    folderId: The provider's id of a folder, or `"root"` for the top of a drive. For Notion, pass a database id, or use `search` instead.
  search:
    query: Part of a name, in any letter case. Patterns do not work, content is not searched, and blank text fails with a 400.
    folderId: Search only this folder, if the provider can do that. Without it, the whole drive is searched.

types:
  CloudImportsImportNotionBody:
    itemIds: Ids of pages and databases, in any mix, as `search` returns them. The connection must have access to them in Notion.
  CloudImportProvider:
    slug: The value to pass as `provider` to the other methods.
    supportsFolders: Whether `browse` has folders to show. If not, use `search`.
    supportsSearch: Whether `search` works. If not, it raises an error.
    supportsSync: Whether the provider can keep documents in sync. Documents imported through the API are never synced.
    supportsRefreshToken: Whether a connection renews itself. If not, as with Notion, it expires and someone must reconnect it in the dashboard.
  CloudItem:
    id: The provider's id, to pass in `item_ids`, or as `folder_id` if the item is a folder.
    parentId: The provider's id of the folder that contains the item.
    webUrl: The item's address on the provider's website.
    providerMetadata: More details, in the provider's own format.
  CloudItemPage:
    items: The items on this page. A SharePoint search can give a short page although more pages follow.
    nextPageToken: The `page_token` of the next page, or `None` if this is the last one.
  ImportResult:
    importedCount: How many items were imported. A number below the length of `item_ids` means that some were skipped.
    documents: The new documents, which may not be indexed yet.
  ImportedDocument:
    id: The id of the new Nexus document, for `documents.wait`.
    status: The state that the document started in.
