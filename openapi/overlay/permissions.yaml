summary: Who may see and change each resource.

methods:
  listResourceAccess:
    summary: List who has been granted access to a resource.
    warning: An empty list does not mean that nobody has access. Check the result's `unlisted_reach`.
  grant:
    summary: Give a user, group, role or key access to a resource.
    warning: The API key itself must have at least that access, or the call is a 403. It does not help that the key's owner is an admin.
  revoke:
    summary: Withdraw a grant, and optionally the grants that were passed on from it.
    warning: The call also succeeds when no grant matches. Check the result's `revoked_count`.
  getOrgSettings: Fetch which types of resource are open to the whole organization.
  updateResourceTypeVisibility: Open or close one type of resource for the whole organization.
