types:
  MeResponse:
    orgId: The organization that requests act for. `None` with a personal token, if the client has no `organization_id`.
    orgName: "`None` whenever `org_id` is `None`."
  UserOrganization:
    organizationId: Give this to the client as `organization_id` to act for this organization.
    role: What the key's owner is there, such as `org:admin`.
