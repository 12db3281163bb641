summary: Bug reports and requests to the vendor.

methods:
  list:
    summary: List the tickets that are not archived.
    warning: Nexus reads only so many tickets from its tracker. Past that number, `meta.total` is `None`, and iteration can end before the last ticket.
  listAcrossOrganizations:
    summary: List the tickets of all your organizations, which needs a personal token.
    warning: The call succeeds even if some organizations cannot be read. Check each page's `skipped_organization_ids`.
    paging: { style: page, parameter: page, items: tickets, meta: envelope }
  get: Fetch a ticket with its description.
  create:
    summary: File a ticket with the vendor.
    warning: Nexus hides secrets only in the `request_body` and `response_body` of `context`. All other text reaches the vendor's tracker as it is.
  update:
    summary: Change the given fields of a ticket.
    warning: "`labels` replaces all of its labels. A new `description` also erases the ticket's `context`."
  addComment:
    summary: Comment on a ticket.
    warning: The API cannot change or remove a comment. All comments appear under one shared account, so put your name in the text if it matters.
  listComments: List a ticket's comments.
  uploadAttachment:
    summary: Add a file to a ticket.
    warning: The vendor gets the file with any secrets in it, and the API cannot remove it. Use `list_attachments` to confirm that it arrived.
  listAttachments: List a ticket's files.
