methods:
  forRoute:
    route: >-
      The command's words after `nexus`, in lower case and joined by dots. Capitals or underscores are a 400, but a
      misspelled name only gives an empty list.

types:
  KnownIssue:
    identifier: The number of the vendor's ticket, such as `NEX-1234`.
    status: How far the vendor is with it, as a display name such as `In Progress`.
  KnownIssuesForRouteResponse:
    route: The `route` that you passed.
    issues: Only the problems that the vendor chose to publish. The command may have others.
    capturedAt: When Nexus last copied the list from its ticket system, which can be some minutes ago. `None` if it has not yet done so.
    polled: '`False` if Nexus has not yet loaded the list. An empty `issues` then means "unknown".'
