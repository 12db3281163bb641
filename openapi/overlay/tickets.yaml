summary: Bug reports and requests to the vendor.

methods:
  list: List tickets; a long list may have no `meta.total`.
  listAcrossOrganizations:
    summary: List the tickets of all your organizations, which takes a personal token.
    paging: { style: page, parameter: page, items: tickets, meta: envelope }
  get: Fetch a ticket with its description.
  create: File a ticket.
  update: Change the given fields of a ticket.
  addComment: Comment on a ticket.
  listComments: List a ticket's comments.
  uploadAttachment: Add a file to a ticket.
  listAttachments: List a ticket's files.
