summary: Files hosted at public URLs.

methods:
  upload:
    summary: Host a file.
    warning: Anyone who has the resulting URL can read it.
  list: List hosted files, latest first.
  get: Fetch the details of a hosted file.
  delete:
    summary: Delete a hosted file.
    warning: If the result's `object_removed` is false, the URL still works, and a second call cannot fix that.
