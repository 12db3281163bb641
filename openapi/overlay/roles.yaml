summary: "Roles: the jobs of an organization, with their people, systems and costs. Every method is a 403 if the organization has turned roles off."

methods:
  list: List all roles.
  get: Fetch a role.
  listSystems: List the agents, workflows and other systems that belong to a role.
  listMembers: List the people in a role, by tier.
  listPermissionSets:
    summary: List the permission sets that a role has.
    warning: For a new role, the list is empty until Nexus adds the built-in sets. `roles.get` shows that in `readiness`.
  listCollectionGrants: List the collections granted to a role.
  listWorkspaceGrants: List the workspaces granted to a role.
  listAccessRequests: List who has asked to use a role's systems, decided requests included.
  getCoverage:
    summary: Fetch how much of a role's work is automated.
    warning: >-
      The result reveals labour costs, so the key's owner needs the capability `coverage.view` on the role. It rests on
      formulas that only the dashboard can edit. Scope lines, job types, variables and the working year have no effect
      on it.
  listJobTypes:
    summary: List the job types that all roles share.
    warning: Job types with invalid rates are left out, and named in the result's `unreadable`.
  create:
    summary: Create a role, or ask for one where that needs approval.
    warning: If the result's `status` is `pending`, no role exists yet. Another request while yours is pending is a 409.
  update:
    summary: Change a role's name, job description or owner; give at least one.
    warning: A former owner does not become a member, and loses all access through the role. If the change of owner is refused, no other field changes.
  delete:
    summary: Delete a role, or ask for that where it needs approval.
    warning: >-
      Its systems keep running, but lose all access that came through the role, so move them first. If the result's
      `status` is `pending`, nothing is deleted yet.
  pause:
    summary: Pause a role's agents and workflows.
    warning: Its deployments and AI tasks keep running, and nobody loses access. Resuming needs a capability of its own, `role.resume`.
  resume: End a role's pause; a system that was paused by itself stays paused.
  attachSystem:
    summary: Move a system into a role.
    warning: The role that had it, and that role's members, lose it.
  detachSystem:
    summary: Remove a system from its role.
    warning: The system keeps running, but all access that came through the role ends, for it and for its users. No error reports that.
  upsertMember: Add a user to a role, or change their tier.
  removeMember: Remove a user from a role and its permission sets; for the owner, this does nothing.
  grantCollection: Let a role use a collection; an existing grant is returned as it is.
  revokeCollection:
    summary: Withdraw a role's use of a collection.
    warning: When the last role loses its grant, the collection opens to every caller who is in no role.
  grantWorkspace: Let a role use a workspace; an existing grant is returned as it is.
  revokeWorkspace:
    summary: Withdraw a role's use of a workspace.
    warning: When the last role loses its grant, the workspace opens to every caller who is in no role.
  createPermissionSet: Define a bundle of rights that you can then give to some of a role's members.
  updatePermissionSet:
    summary: Change a permission set that you made.
    warning: "`capabilities` and `surfaces` each replace the whole list."
  deletePermissionSet:
    summary: Delete a permission set that you made.
    warning: All of its members lose what it gave them.
  addPermissionSetMember: Add someone who is already in a role to one of its permission sets.
  removePermissionSetMember: Remove someone from a permission set but not from the role.
  createAccessRequest: Request the use of a role's system.
  reviewAccessRequest: Decide a request to use a role's system.
  getManagementSettings: Fetch which changes to roles need approval; for admins only.
  listCreationRequests: List the requests for new roles.
  getCreationRequest: Fetch a request for a new role, with the role's id once approved.
  reviewCreationRequest:
    summary: Decide a request for a new role.
    warning: Approval creates the role.
  listDeletionRequests: List the requests to delete roles.
  getDeletionRequest: Fetch a request to delete a role.
  reviewDeletionRequest:
    summary: Decide a request to delete a role.
    warning: Approval deletes the role. Its systems keep running, but lose all access that came through it.
  createJobType:
    summary: Create a job type, which says how one kind of work is priced.
    warning: Nexus saves the formulas unchecked, so a mistake shows only in the dashboard.
  updateJobType:
    summary: Replace all of a job type's fields.
    warning: Prices change in every role that uses it. Nexus saves the formulas unchecked, so a mistake shows only in the dashboard.
  deleteJobType:
    summary: Delete a job type.
    warning: This cannot be undone. It is a 409 while a scope line of any role uses the job type.
  getAutomationSettings: Fetch the organization's working hours and currency, or `None` if never set.
  upsertAutomationSettings:
    summary: Set the organization's working hours and currency.
    warning: Every role's coverage is computed from them.
  listScopeLines: List the work that a role pays for, as amounts of job types.
  replaceScopeLines:
    summary: Set the work that a role pays for, as amounts of job types.
    warning: Any line that you leave out is deleted. The lines have no effect on `get_coverage`.
  listVariables: List the values that a role supplies to the formulas of its job types.
  replaceVariables:
    summary: Set a role's variables.
    warning: Any variable that you leave out is deleted. The variables have no effect on `get_coverage`.
  getWorkingYear: Fetch a role's own working year, or `None` if it has none.
  upsertWorkingYear:
    summary: Set all four fields of a role's working year.
    warning: It is used to price scope lines, and has no effect on `get_coverage`.
  getSystemPolicy: Fetch the rules for a role's systems, or `None` if never set.
  upsertSystemPolicy: Set all the rules for a role's systems.
  transitionSystemLifecycle:
    summary: Mark a role's system as building, live or retired.
    warning: >-
      Only live systems count, so the role's coverage and costs change. If the role's policy has `require_review`, a
      system must be made live by someone other than the user who set it to building.
    repeatable: false
  listResponsibilities: List a role's duties.
  addResponsibility: Give a role one more duty.
  removeResponsibility: Remove a duty from a role and from the tasks that cover it.
  listTasks: List a role's tasks and who or what does them.
  replaceTasks:
    summary: Set a role's tasks.
    warning: Any task that you leave out is deleted, and one sent without its `id` loses its duties.
  listTaskDuties: List the ids of the duties that a task covers.
  replaceTaskDuties:
    summary: Set the duties that a task covers.
    warning: Any duty that you leave out is no longer covered by it.
  listBoards: List a role's boards and the cards on them.
  createBoard: Add a board at the end; boards only arrange cards in the dashboard.
  reorderBoards: Put all of a role's boards in a new order.
  updateBoard: Change a board's name or colour.
  deleteBoard: Delete a board and keep its cards.
  moveBoardCard: Put a card on a board, or on none with `board_id=None`.

numbers:
  CoverageDimension.time: integer
  CoverageDimension.person: integer
  CoverageDimension.event: integer
  CoverageDimension.money: integer
  GrantedRoleSystems.collections: integer
  GrantedRoleSystems.workspaces: integer
  GrantedRoleSystems.externalTools: integer
  RoleJobTypeWriteResponse.repricedScopeLines: integer
  RoleBoardDeleted.cardsUnplaced: integer
