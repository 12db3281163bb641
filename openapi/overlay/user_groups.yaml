summary: Groups of users, for granting access. Every method needs an organization admin's key.

methods:
  list: List groups with their members.
  create: Create a group.
  update:
    summary: Change a group's name and members.
    warning: "`user_ids` replaces all of its members. To change one member, use `add_member` or `remove_member`."
  delete:
    summary: Delete a group.
    warning: Whatever was granted to it is revoked.
  addMember: Put a user in a group.
  removeMember: Take a user out of a group.
