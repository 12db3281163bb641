shared:
  arguments:
    roleId: The role's id, as `roles.list` returns it.
    userId: The user's id, which starts with `user_`. `roles.list_members` shows those in a role, and `me.get` your own.
    requestId: The `id` of the request, as the method that filed or listed it returns it. It is not the role's id.
    status: Return just the requests with this status. By default you get all, including those decided long ago.
    resourceType: The kind of system that `resource_id` refers to.
    resourceId: The UUID of the agent, workflow, deployment, AI task or document template.
    jobTypeId: The job type's id, as `roles.list_job_types` returns it.
    permissionSetId: The set's id, as `roles.list_permission_sets` returns it.
    boardId: The board's id, as `roles.list_boards` returns it.
    taskId: The task's id, as `roles.list_tasks` returns it.
  results:
    resourceType: The kind of system that `resource_id` refers to.
    resourceId: The system's own id, such as an agent's. In old records it may not be a UUID.
    position: Its place in the list; lower numbers come first.
    reviewedByUserId: The user who approved or rejected the request. `None` until then.
    reviewedAt: When the request was approved or rejected, in UTC. `None` until then.
    lifecycle: The system's stage. Only `LIVE` systems count towards the role's totals.
    basis: Where the numbers came from. `MEASURED` if all were measured, `MIXED` if some were, and `ESTIMATED` if none were.
    measuredInputKeys: The formula inputs for which Nexus used a measured value in place of the entered one.
    currency: The currency's three-letter code, such as `EUR`.
    term: Whether the problem is in the revenue or the cost.

methods:
  revokeCollection:
    grantId: The grant's `id`, from `roles.list_collection_grants`. The collection's id removes nothing, without an error.
  revokeWorkspace:
    grantId: The grant's `id`, from `roles.list_workspace_grants`. Do not pass the workspace's id.
  transitionSystemLifecycle:
    roleResourceId: The `id` of the system's entry in `contributions` or `unmodelled_systems` of `roles.get_coverage`. It differs from the system's own id.
  removeResponsibility:
    responsibilityId: The duty's id, as `roles.list_responsibilities` returns it for this role.
  moveBoardCard:
    cardType: The kind of thing that the card stands for.
    cardId: The card's `card_id`, as `roles.list_boards` returns it.

types:
  # Roles, their systems and their people
  CreateRoleBody:
    name: The job that the role stands for, such as `Customer support`.
    jobDescription: A longer explanation of that job. There is none by default.
    ownerUserId: The id (`user_...`) of the user who will own the role. Nexus does not assume that it is you.
  UpdateRoleBody:
    _like: CreateRoleBody
    jobDescription: A longer explanation of the role's job. `None` removes it.
    ownerUserId: >-
      The id of the new owner. Only the current owner or an organization admin may change it. After `None`, the role has
      no owner, and only an admin can name one.
  Role:
    id: The `role_id` that the other methods of `roles` take.
    name: The job that the role stands for, such as `Customer support`.
    jobDescription: A longer explanation of that job. `None` if nobody wrote one.
    ownerUserId: "`None` if the role has no owner, as when that user was deleted."
    pausedAt: When the current pause began, in UTC. `None` if the role is not paused. A pause stops only its agents and workflows.
    pausedByUserId: The user who paused it. It is also `None` once that user is deleted, so use `paused_at` to test for a pause.
  RoleReadiness:
    permissionSets: "`PENDING` for a while after creation, until Nexus has added the two built-in permission sets. Wait; do not create them yourself."
    owner: "`ABSENT` if the role has no owner. Waiting does not change that, but `roles.update` can."
  RoleReadinessEntry:
    _like: RoleReadiness
    roleId: Matches the `id` of an entry in the same result's `roles`.
  RoleResponse:
    role: Its own fields only. `roles.list_systems` has its systems, and needs the scope `role_resources:read`.
    readiness: Whether the role has its built-in permission sets and an owner.
  RolesListResponse:
    roles: All of them, with no further pages. Use `roles.list_members` and `list_systems` for what each contains.
    readiness: Whether each role has its built-in permission sets and an owner. Match by `role_id`; a role may have no entry.
  RoleUpdatedResponse:
    role: What is stored now. `applied` says which fields changed.
    applied: The API's names for the fields that changed.
  CreateRoleResultPending:
    _: No role exists yet, because an admin must approve it first.
    request: Pass its `id` to `roles.get_creation_request` to learn the decision.
  DeleteRoleResultPending:
    _: The role still exists, because an admin must approve its deletion first.
    request: Pass its `id` to `roles.get_deletion_request` to learn the decision.
  AttachRoleSystemResult:
    attached: Always `True`, because a move that fails raises an error.
    movedFromRoleId: The role that has just lost the system. `None` if it had no role.
  DetachRoleSystemResult:
    removed: "`False` if the system had no role, so nothing changed."
    removedFromRoleId: The role that lost the system. `None` if it had no role.
  UpsertRoleMemberBody:
    userId: The id (`user_...`) of a user in your organization; any other is a 404. The role's owner is a 409.
    tier: A `MEMBER` can view the role and ask for access. An `ADMIN` can also manage it, but not delete it. Both can use the same systems.
  RoleMember:
    id: The id of the membership. Methods need `user_id`.
    roleId: Which role the user has joined.
    userId: Starts with `user_`. Pass it to `roles.remove_member`.
    tier: An `ADMIN` can manage the role, and a `MEMBER` can view it. The role's owner has no tier and no membership.
    addedByUserId: The user who added this member. `None` if Nexus itself did.
  RoleMembershipResponse:
    roleId: Repeats the `role_id` that you passed.
    ownerUserId: The owner, who appears in neither list. `None` if the role has no owner.
    admins: The people who can manage the role, apart from its owner.
    members: The people whose tier is `MEMBER`. Admins are not repeated here.
  RoleRemovalResult:
    removed: "`False` if there was nothing to remove, which can also mean that an id was wrong."
  GrantCollectionToRoleBody:
    collectionId: The collection's id, as `skills.list_collections` returns it. Other roles keep their grants on it.
  GrantWorkspaceToRoleBody:
    workspaceId: The workspace's `id` (not its slug), as `workspaces.list` returns it. Other roles keep their grants on it.
  RoleCollectionGrant:
    id: The `grant_id` for `roles.revoke_collection`.
    roleId: Which role got the access.
    collectionId: Pass it to `skills.get_collection`. To revoke the grant, use `id`.
  RoleWorkspaceGrant:
    id: The `grant_id` for `roles.revoke_workspace`.
    roleId: Which role got the access.
    workspaceId: Matches an `id` in `workspaces.list`. To revoke the grant, use `id`.
  RoleCollectionGrantResponse:
    grant: If the role had the access already, this is the earlier grant and nothing was added.
  RoleWorkspaceGrantResponse:
    grant: If the role had the access already, this is the earlier grant and nothing was added.
  RoleCollectionGrantsResponse:
    grants: One entry for each collection that the role may use.
  RoleWorkspaceGrantsResponse:
    grants: One entry for each workspace that the role may use.
  RolePauseStateResponse:
    role: Its `paused_at` shows the new state.
  RoleSystemsResponse:
    resources: The agents, workflows and other systems in the role. None of them is in another role too.

  # Permission sets
  CreateRolePermissionSetBody:
    name: A label for the set, 1 to 120 characters.
    resourceRelation: The level of access that its members get to the role's systems. By default they get none.
    capabilities: The actions that its members may take on the role itself; none by default. `role.create` is a 400 here.
    surfaces: The areas of the product where `resource_relation` applies, or `["*"]` for all. `[]` means none, and is refused if there is a relation.
  UpdateRolePermissionSetBody:
    _like: CreateRolePermissionSetBody
    resourceRelation: The level of access that its members get to the role's systems. `None` takes that access away.
    capabilities: Every action that its members may take on the role from now on. `role.create` is a 400 here.
  AddRolePermissionSetMemberBody:
    userId: The id of the role's owner or of one of its members. Anyone else is a 404.
  RolePermissionSet:
    id: The `permission_set_id` that other methods take, such as `roles.add_permission_set_member`.
    roleId: A set belongs to this one role, and gives no rights in any other.
    key: Which built-in set this is. `None` for one that your organization made.
    name: The set's label for people. To recognize a built-in set, use `key`.
    isSystem: "`True` for a built-in set. Its members can change, but it cannot be edited or deleted."
    resourceRelation: The level of access that its members have to the role's systems. `None` means no access.
    capabilities: The actions that its members may take on the role itself.
    surfaces: The areas of the product where `resource_relation` applies. `["*"]` means all, and an empty list means none.
    memberCount: The number of people who have these rights. This result does not name them.
  RolePermissionSetResponse:
    permissionSet: What is stored now, with its `id`.
    resourceReach: >-
      Where the set gives access to systems. `capability_only` and `no_surface` both mean nowhere; the first has no
      relation, and the second no surfaces.
  RolePermissionSetMemberAddedResult:
    added: "`False` if the user was a member of the set before."
  RolePermissionSetsResponse:
    permissionSets: The built-in sets and your own. Access that was granted to user groups is not here.

  # Requests
  CreateRoleAccessRequestBody:
    note: Your reason, for the reviewer to read. The limit is 2,000 characters.
  ReviewRoleAccessRequestBody:
    status: Your decision. Deciding needs the capability `access_request.review`, which listing does not.
  ReviewRoleManagementRequestBody:
    status: Your decision. `APPROVED` carries out the request at once.
  RoleAccessRequest:
    id: The `request_id` for `roles.review_access_request`.
    roleId: Which role holds the system that the user wants to use.
    requestedByUserId: The user who filed the request, by an id that starts with `user_`.
    status: "`PENDING` until a person decides. There is no waiter for that."
    note: The reason that the user gave, if any.
  RoleCreationRequest:
    id: The `request_id` for `roles.get_creation_request` and `review_creation_request`. The new role gets another id.
    requestedByUserId: The user who filed the request, by an id that starts with `user_`.
    ownerUserId: The user who is to own the role. `None` in some old requests.
    name: What the role will be called if it is approved.
    jobDescription: The explanation that the role will have if it is approved.
    status: "`PENDING` until a person decides. There is no waiter for that."
    createdRoleId: The id of the new role. `None` unless the request was approved.
  RoleManagementActionSettings:
    action: Whether this entry is about creating roles or about deleting them. The type's other values do not occur here.
    requiresApproval: Whether the action normally waits for an admin. An admin's own key can skip that, so rely on the `status` that the action returns.
  RoleDeletionRequest:
    id: The `request_id` for `roles.get_deletion_request` and `review_deletion_request`.
    roleId: Which role an approval deletes. Filing the request does nothing to it.
    requestedByUserId: The user who filed the request, by an id that starts with `user_`.
    status: "`PENDING` until a person decides. There is no waiter for that."
  RoleAccessRequestResponse:
    request: Includes the effect of this call, such as a new `status`.
  RoleAccessRequestsResponse:
    requests: Includes the decided ones, unless you passed `status`.
  RoleCreationRequestResponse:
    request: Read its `status` for the decision, and then `created_role_id` for the new role.
  RoleCreationRequestsResponse:
    requests: Includes the decided ones, unless you passed `status`. `roles.list` does not show a role that still waits here.
  RoleDeletionRequestResponse:
    request: Read its `status` for the decision.
  RoleDeletionRequestsResponse:
    requests: Includes the decided ones, unless you passed `status`. `roles.list` shows a role for as long as it waits here.
  RoleManagementSettingsResponse:
    settings: For creating and for deleting a role, whether an admin must approve it.

  # Duties and tasks
  RoleResponsibilityBody:
    text: The duty in words. It cannot be blank or longer than 500 characters.
  RoleResponsibility:
    id: Use it in `roles.replace_task_duties` and `remove_responsibility`. Unlike `position`, it identifies the duty for good.
    text: The duty in words, from 1 to 500 characters.
    position: Sort by it; the first duty has 0. Removed duties leave gaps in the numbers.
  RoleTasksBody:
    tasks: The complete new list, in order.
  RoleTaskInput:
    id: The id of the existing task to update. Leave it out only for a new task.
    name: A short name for the work, such as `Approve refunds`. Spaces at either end are removed.
    description: A one-line explanation, or `None`.
    occurrencesPerYear: How often the task comes up in a year. `None` means unknown, not 0.
    peoplePerYear: The task's yearly figure for people. `None` means unknown, not 0.
    revenuePerYear: What the task earns in a year, in your organization's currency. `None` means unknown, not 0.
    assignments: The people and systems that do the task, by id. It can be empty.
  RoleTask:
    _like: RoleTaskInput
    id: Include this in `roles.replace_tasks` to keep the task and its duties.
    name: A short name for the work.
  RoleTaskAssignmentInputPerson:
    kind: "`person`, to assign the task to a user."
  RoleTaskAssignmentInputResource:
    kind: "`resource`, to assign the task to a system."
  RoleTaskDutiesBody:
    responsibilityIds: All the duties that the task covers, by their ids from `roles.list_responsibilities`. `[]` means none. A repeated id is refused.
  RoleTaskDutiesResponse:
    responsibilityIds: In the order of `roles.list_responsibilities`, which has the text of each duty.
  RoleResponsibilitiesResponse:
    responsibilities: Lowest `position` first, and the older first where two are equal.
  RoleResponsibilityRemoved:
    id: Repeats the id that you asked to remove.
  RoleTasksResponse:
    tasks: Lowest `position` first.

  # Boards
  RoleBoardCreateBody:
    name: The board's heading on the role's Overview page.
    accent: The board's colour, by its name in the dashboard's palette. Nexus chooses one by default.
  RoleBoardUpdateBody:
    _like: RoleBoardCreateBody
    accent: The board's colour, by its name in the dashboard's palette.
  RoleBoardReorderBody:
    boardIds: The ids of all the role's boards, first to last. A missing or unknown board is a 409, and a repeated one a 400.
  RoleBoardCardMoveBody:
    boardId: The id of the board to put the card on. `None` moves it to "Ungrouped".
  RoleBoard:
    id: The `board_id` for `roles.update_board`, `delete_board` and `move_board_card`.
    roleId: Whose Overview page shows the board.
    accent: The name of its colour in the dashboard's palette. An old board can have a colour that is no longer offered.
  RoleBoardCard:
    cardId: The id of the agent, workflow or other thing that the card stands for.
    boardId: '`None` if the card is on no board, which the dashboard shows as "Ungrouped".'
  RoleBoardDeleted:
    cardsUnplaced: The number of cards that were on the board and are now on none.
