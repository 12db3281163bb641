shared:
  arguments:
    resourceType: What `resource_id` refers to. For collections and workspaces, use the grant methods of `roles`.
    resourceId: The resource's UUID, as its own `list` method returns it.
    subjectType: What `subject_id` refers to.

types:
  GrantPermissionBody:
    subjectId: The id of the user, group, organization, role or API key that gets access.
    relation: The level to give. `viewer` is the lowest and `owner` the highest. It cannot exceed your own level on the resource.
  RevokePermissionBody:
    resourceId: The resource's UUID. Use `*` for a grant that covers every resource of the type.
    subjectId: The id of the user, group, organization, role or API key that loses access.
    cascadeSubjectIds: Others who got their access from this grant and should lose it too. Any other id in the list is ignored.
  RevokePermissionResponse:
    revokedCount: The number of grants that were revoked, counting those from `cascade_subject_ids`. It is 0 if none matched.
  UpdateResourceTypeVisibilityBody:
    resourceType: The type to open or close. Two types cannot be opened and give a 400, namely `access_card` and `vibe_app`.
    visibility: >-
      Who may use a resource that has no grants. `open` means all members, and `closed` only its creator and admins.
      `None` returns the type to the organization's default.
  GrantPermissionResponse:
    id: The id of the grant that was made.
  ListResourceAccessResponse:
    permissions: The grants on this one resource. Others can have access without being here; see `unlisted_reach`.
    unlistedReach: >-
      Who else has access. `organization` means all members, because the type is open. `type_wide_grant` means whoever
      has a grant on the whole type. Only `nobody` means that `permissions` is complete.
  PermissionGrant:
    id: Identifies the grant itself, not the resource or whoever got the access.
    resourceType: What `resource_id` refers to.
    resourceId: Which thing is shared, by its own id, such as an agent's.
    subjectType: What `subject_id` refers to.
    subjectId: The id of the user, group, organization, role or API key that has access.
    relation: The level of access. `viewer` is the lowest and `owner` the highest.
    grantedByUserId: The user who gave the access. `None` if Nexus itself did.
    user: Details of the subject if it is a user, and otherwise `None`.
    group: Details of the subject if it is a group, and otherwise `None`.
  OrgPermissionSettings:
    defaultResourceVisibility: The setting for types that have none of their own.
    resourceVisibilityByType: The types that have their own setting. An entry for `vibe_app` or `access_card` has no effect, as those are always closed.
    effectiveVisibilityByType: >-
      The setting in force for each type. A resource with no grants is available to all members if it is `open`, and to
      its creator and admins if `closed`.
  PermissionGranteeGroup:
    id: Matches an `id` in `user_groups.list`.
    name: What the group is called in `user_groups.list`.
    memberCount: The number of people who get the access through this group.
  PermissionGranteeUser:
    id: Starts with `user_`, and is not a UUID.
    name: What to call this person on screen.
