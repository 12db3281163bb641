summary: Who may see and change each resource.

methods:
  listResourceAccess: List who has been granted access to a resource.
  grant: Give a user, group, role or key access to a resource.
  revoke: Withdraw a grant, and those passed on from it that you name.
  getOrgSettings: Fetch which types of resource are open to the whole organization.
  updateResourceTypeVisibility: Open or close one type of resource for the whole organization.
