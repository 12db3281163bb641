shared:
  arguments:
    userGroupId: The group's id, as `user_groups.list` or `user_groups.create` returns it.
    userId: The user's id, which starts with `user_`. `me.get` returns your own.

types:
  CreateUserGroupBody:
    name: The group's name. It cannot be empty, but need not be unique. `update` needs it too, so pass the current name there to keep it.
    userIds: >-
      The ids (`user_...`) of all its members. In `update`, `[]` removes everyone, and leaving it out keeps them. If one
      user is not in your organization, the whole call fails.
  UserGroup:
    id: Give this to `permissions.grant` as `subject_id`, with `subject_type="group"`.
    name: What people call the group. Methods take its `id`.
    description: A note on who should be in it. `None` if nobody wrote one.
    memberUserIds: The id (`user_...`) of every member.
    memberCount: The number of people who get any access that is granted to the group.
  DeleteUserGroupResponse:
    deleted: Always `True`, because a deletion that fails raises an error.
    revokedPermissionCount: The number of the group's grants that were revoked.
  UserGroupResponse:
    userGroup: The group with your change applied.
  ListUserGroupsResponse:
    userGroups: All of them, with no further pages.
