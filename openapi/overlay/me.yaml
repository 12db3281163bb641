summary: The caller's own organizations.

methods:
  get: Fetch the key's owner, and the organization that the key acts for.
  organizations: List the organizations that the key may act for, and its owner's role there.

# The official type lacks these fields, which the vendor's CLI reads from the route.
fields:
  MeResponse:
    userId: { schema: { type: string } }
    userEmail: { schema: { type: string } }
