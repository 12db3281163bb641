types:
  MeResponse:
    orgId: The organization that requests act for. `None` with a personal token, if the client has no `organization_id`.
    orgName: "`None` whenever `org_id` is `None`."
    userId: The key's owner, by the id that roles, user groups and permissions take. The vendor's CLI reads it; its TypeScript types lack it.
    userEmail: How to show the key's owner to people. No method takes it in place of `user_id`.
  UserOrganization:
    organizationId: Give this to the client as `organization_id` to act for this organization.
    name: What to show when a person chooses an organization. It can be `None`.
    role: What the key's owner is there, such as `org:admin`.
