shared:
  arguments:
    ticketId: The ticket's `id`, or its `identifier` such as `NEX-42`. A ticket of another organization is a 404.
  results:
    identifier: The short name that people use, such as `NEX-42`. It is unique across all organizations.
    type: "`None` for many tickets that were not filed through the API. Their kind may show in `labels`."
    status: The name of its state in the vendor's tracker. The vendor can add and rename states.
    url: The ticket's page in Linear, the vendor's tracker.
    labels: Its labels, without the one that stands for `type`. You can pass them to `tickets.update` as they are.

methods:
  list:
    type: Only tickets of this type. That leaves out the many whose `type` is `None`.
    priority: Only tickets of this priority. All priorities by default.
    status: Only tickets in this state, or in one of several joined by commas; case is ignored. An unknown name gives an error that lists the valid ones.
    search: Only tickets whose title or description contains this text.
  listAcrossOrganizations:
    type: Only tickets of this type. That leaves out the many whose `type` is `None`.
    priority: Only tickets of this priority. All priorities by default.
    status: Only tickets in this state, or in one of several joined by commas; case is ignored.
    search: Only tickets whose title or description contains this text.

types:
  CreateTicketBody:
    title: The problem or request in one line. Nexus does not check for an existing ticket like it.
    description: The full report. It reaches the vendor unchanged, so keep secrets out of it.
    type: What kind of report it is. `BUG` by default.
    priority: How urgent it is. `MEDIUM` by default.
    context: Technical details, which Nexus writes into the description. Unknown keys are dropped without an error.
    labels: >-
      Up to 20 labels that already exist in the vendor's tracker, such as `CUE`. Others are a 400, and so are `Bug`,
      `Feature request` and `Improvement`; use `type` for those.
  UpdateTicketBody:
    title: The problem or request in one line.
    description: The whole new text. The ticket's `context` is stored in the old text, and is lost unless you include it.
    type: The kind of report to file it under from now on.
    priority: How urgent it is now.
    status: The state to move it to, such as `Canceled`. An unknown name gives an error that lists the valid ones.
    labels: All the labels that it should have; `[]` removes them. Each must already exist. The label for `type` is kept.
  TicketContext:
    endpoint: The path of the request that failed. Give `method` too, or neither can be read back.
    method: The HTTP method of that request, such as `POST`.
    statusCode: The HTTP status of the response.
    errorCode: The error code that Nexus returned.
    requestBody: >-
      What was sent, as JSON text. It is cut after 2,000 characters. Nexus hides the values of keys such as `password`
      or `token`, but only in valid JSON.
    responseBody: What came back, as JSON text. It is cut and cleaned like `request_body`.
    reproductionSteps: What to do to see the problem again.
    expectedBehavior: What should have happened.
    actualBehavior: What happened instead.
    environment: Where the problem appeared, as free text.
    sdkVersion: The version of the client library that was in use.
    agentId: The UUID of the agent that the problem concerns.
  CreateTicketCommentBody:
    body: The comment's text. It reaches the vendor unchanged, so keep secrets out of it.
  TicketsUploadAttachmentBody:
    file: The file to attach. The ticket shows it under its file name.
  TicketDetail:
    context: The technical details, which Nexus reads back from `description`. They can be incomplete if someone edited that.
    archivedAt: "`None` unless it is archived. Changing an archived ticket, or adding a comment or file to it, is a 409."
  TicketComment:
    authorName: "`None` if an integration wrote it, as is the case for every comment from `tickets.add_comment`."
  TicketAttachment:
    filename: The uploaded file's name. For a link from another system, such as a pull request, it is that item's title.
    url: Where the file or linked item is. The API has no download method.
    contentType: The file's media type. It can be `None`, as for a link.
    size: The file's size. It can be `None`, as for a link.
  CrossOrgTicketSummary:
    organizationId: The organization that filed it. To fetch the ticket, use a client with this `organization_id`.
  CrossOrgTicketsResult:
    meta: Where this page lies in the list, and whether another follows.
    organizationCount: The number of organizations that you are a member of.
    skippedOrganizationIds: The organizations that Nexus failed to read. Their tickets are missing from this page.
