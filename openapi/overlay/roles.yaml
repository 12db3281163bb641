summary: "Roles: the jobs of an organization, with their people, systems and costs."

methods:
  list: List roles; `readiness` is a separate list, matched by `role_id`.
  get: Fetch a role.
  listSystems: List the agents, workflows and other systems that belong to a role.
  listMembers: List a role's owner, admins and members.
  listPermissionSets: List a role's permission sets.
  listCollectionGrants: List the collections granted to a role.
  listWorkspaceGrants: List the workspaces granted to a role.
  listAccessRequests: List who has asked to use a role's systems, decided requests included.
  getCoverage:
    summary: Fetch how much of a role's work is automated.
    warning: The result reveals labour costs.
  listJobTypes: List the job types that all roles share.
  create:
    summary: Create a role, or ask for one where that needs approval.
    warning: If the result's `status` is `pending`, no role exists yet.
  update:
    summary: Change a role's name, job description or owner.
    warning: A former owner is left with no place in the role.
  delete:
    summary: Delete a role, or ask for that where it needs approval.
    warning: Its systems run on with no role; if the result's `status` is `pending`, nothing is deleted yet.
  pause:
    summary: Pause a role's agents and workflows.
    warning: Its deployments and AI tasks carry on, and nobody loses access.
  resume: Lift a role's pause; systems that were paused one by one stay so.
  attachSystem:
    summary: Move a system into a role.
    warning: The role that had it, and that role's members, lose it.
  detachSystem:
    summary: Remove a system from its role.
    warning: It runs on, but nobody can reach it through a role.
  upsertMember: Add a user to a role, or change their tier.
  removeMember: Remove a user other than the owner from a role and its permission sets.
  grantCollection: Let a role use a collection.
  revokeCollection: Withdraw a role's use of a collection.
  grantWorkspace: Let a role use a workspace.
  revokeWorkspace: Withdraw a role's use of a workspace.
  createPermissionSet: Add a permission set to a role.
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
    warning: Approval deletes the role, and its systems run on with none.
  createJobType: Create a job type, which says how one kind of work is priced.
  updateJobType:
    summary: Replace all of a job type's fields.
    warning: Every role that uses it is priced anew.
  deleteJobType:
    summary: Delete a job type.
    warning: The API has no way to bring it back.
  getAutomationSettings: Fetch the organization's working hours and currency, or `None` if never set.
  upsertAutomationSettings:
    summary: Set the organization's working hours and currency.
    warning: Every role's coverage is computed from them.
  listScopeLines: List the lines of a role's workload.
  replaceScopeLines:
    summary: Set the lines of a role's workload.
    warning: Any line that you leave out is deleted.
  listVariables: List the variables that a role's costs are computed from.
  replaceVariables:
    summary: Set a role's variables.
    warning: Any variable that you leave out is deleted.
  getWorkingYear: Fetch a role's own working year, or `None` if it has none.
  upsertWorkingYear: Set a role's own working year; a field of `None` takes the organization's value.
  getSystemPolicy: Fetch the rules for a role's new systems, or `None` if never set.
  upsertSystemPolicy: Set all the rules for a role's new systems.
  transitionSystemLifecycle:
    summary: Mark a role's system as building, live or retired.
    warning: Only live systems count, so the role's coverage and costs change.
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
  createBoard: Add a board after a role's others.
  reorderBoards: Put a role's boards in order; name all of them.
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
