summary: Files hosted at public URLs.

methods:
  upload:
    summary: Host a file for browsers to load; agents cannot read it.
    warning: >-
      Anyone who has the resulting URL can read the file. Uploading a name again makes another asset with another URL.
      Nexus removes scripts and outside references from an SVG, which can change how it looks.
  list: List hosted files, latest first.
  get: Fetch the details of a hosted file.
  delete:
    summary: Delete a hosted file.
    warning: >-
      Pages and templates that use its URL break at once. The call can also succeed and leave the file public, so check
      the result's `object_removed`. Calling again does not help, as that is a 404.
