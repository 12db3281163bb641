shared:
  arguments:
    assetId: The asset's id, as `assets.upload` or `assets.list` returns it. The UUID inside the asset's URL is a different value.

methods:
  list:
    search: Only assets whose name contains this text, in upper or lower case.

types:
  AssetsUploadBody:
    file: An image, SVG, CSS or web font file. Its name needs an extension, and the content must really be of that format.
  Asset:
    id: Pass it to `assets.get` or `assets.delete`.
    name: The name of the uploaded file. Several assets can have the same one.
    url: Where anyone can download the file, with no key. It does not expire.
    contentType: The media type that a download reports, such as `image/png`.
    sizeBytes: How large the file is, as Nexus keeps it.
    updatedAt: When the record last changed, in UTC. It can be `None`.
  AssetDeleteResult:
    id: The id that you passed. Deleting it a second time raises an error.
    deleted: Always `True`. It speaks only of the record; see `object_removed` for the file.
    objectRemoved: "`False` if storage failed to erase the file. It is then still public at `url`, and only the vendor can remove it."
    url: The address that the file had, or still has if `object_removed` is `False`.
