summary: The caller's own organizations.

methods:
  get: Fetch the organization that the key acts for.
  organizations: List the organizations that the key may act for, and its owner's role there.
