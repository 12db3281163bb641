shared:
  arguments:
    roleId: The role's id, as `roles.list` returns it.
    userId: The user's id, which starts with `user_`. `roles.list_members` shows those in a role.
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
    ownerUserId: "`None` if the role has no owner, as when that user was deleted."
    pausedAt: When the current pause began, in UTC. `None` if the role is not paused. A pause stops only its agents and workflows.
    pausedByUserId: The user who paused it. It is also `None` once that user is deleted, so use `paused_at` to test for a pause.
  RoleReadiness:
    permissionSets: "`PENDING` for a while after creation, until Nexus has added the two built-in permission sets. Wait; do not create them yourself."
    owner: "`ABSENT` if the role has no owner. Waiting does not change that, but `roles.update` can."
  RoleReadinessEntry:
    _like: RoleReadiness
  RoleResponse:
    readiness: Whether the role has its built-in permission sets and an owner.
  RolesListResponse:
    readiness: Whether each role has its built-in permission sets and an owner. Match by `role_id`; a role may have no entry.
  RoleUpdatedResponse:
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
    addedByUserId: The user who added this member. `None` if Nexus itself did.
  RoleMembershipResponse:
    ownerUserId: The owner, who appears in neither list. `None` if the role has no owner.
    members: The people whose tier is `MEMBER`. Admins are not repeated here.
  RoleRemovalResult:
    removed: "`False` if there was nothing to remove, which can also mean that an id was wrong."
  GrantCollectionToRoleBody:
    collectionId: The collection's id, as `skills.list_collections` returns it. Other roles keep their grants on it.
  GrantWorkspaceToRoleBody:
    workspaceId: The workspace's `id` (not its slug), as `workspaces.list` returns it. Other roles keep their grants on it.
  RoleCollectionGrant:
    id: The `grant_id` for `roles.revoke_collection`.
  RoleWorkspaceGrant:
    id: The `grant_id` for `roles.revoke_workspace`.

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
    key: Which built-in set this is. `None` for one that your organization made.
    isSystem: "`True` for a built-in set. Its members can change, but it cannot be edited or deleted."
    resourceRelation: The level of access that its members have to the role's systems. `None` means no access.
    capabilities: The actions that its members may take on the role itself.
    surfaces: The areas of the product where `resource_relation` applies. `["*"]` means all, and an empty list means none.
  RolePermissionSetResponse:
    resourceReach: >-
      Where the set gives access to systems. `capability_only` and `no_surface` both mean nowhere; the first has no
      relation, and the second no surfaces.
  RolePermissionSetMemberAddedResult:
    added: "`False` if the user was a member of the set before."

  # Requests
  CreateRoleAccessRequestBody:
    note: Your reason, for the reviewer to read. The limit is 2,000 characters.
  ReviewRoleAccessRequestBody:
    status: Your decision. Deciding needs the capability `access_request.review`, which listing does not.
  ReviewRoleManagementRequestBody:
    status: Your decision. `APPROVED` carries out the request at once.
  RoleAccessRequest:
    note: The reason that the user gave, if any.
  RoleCreationRequest:
    ownerUserId: The user who is to own the role. `None` in some old requests.
    createdRoleId: The id of the new role. `None` unless the request was approved.
  RoleManagementActionSettings:
    action: Only `CREATE_ROLE` and `DELETE_ROLE` occur.
    requiresApproval: Whether the action normally waits for an admin. An admin's own key can skip that, so rely on the `status` that the action returns.

  # Coverage
  RoleAutomationSettingsBody:
    hoursPerDay: The length of a working day in hours, above 0.
    daysPerWeek: How many days of each week are worked, above 0.
    workingWeeksPerYear: How many weeks of each year are worked, above 0.
    currency: A three-letter code in capitals, such as `EUR`. With `None`, `roles.get_coverage` gives no amounts of money.
  RoleAutomationSettings:
    currency: A three-letter code, such as `EUR`. While it is `None`, `roles.get_coverage` gives no amounts of money.
  RoleSystemLifecycleBody:
    lifecycle: The new stage. `LIVE` can only follow `BUILDING`, so a retired system needs two calls. The stage that it already has is a 409.
  RoleSystemLifecycleResult:
    roleResourceId: The `role_resource_id` that you passed.
  RoleSystemPolicyBody:
    allowProposals: Whether the role's systems are allowed to suggest changes.
    requireReview: Whether a person must check the systems' output. Also, the user who set a system to `BUILDING` then cannot make it `LIVE`.
    startPaused: Whether a system is paused when it joins the role. Otherwise it starts as `LIVE`.
    autoPush: Whether a change is pushed as soon as it is approved.
    notifyTakeover: Whether to send a notification when a person takes work over from a system.
  RoleSystemPolicy:
    _like: RoleSystemPolicyBody
  RoleCoverage:
    coverage: The automated share of the role's work. Check its `kind` first, as `not-modelled` means unknown, not zero.
    workloadPersonHours: All of the role's work, in person-hours a year. `None` if Nexus has no such figure.
    impactPersonHours: The person-hours a year that its `LIVE` systems save.
    impactPersonHoursByLifecycle: The person-hours saved a year at each stage, including `BUILDING` and `RETIRED`. Every stage has an entry.
    contributions: The systems that have a formula for the work that they save.
    integrity: The problems that Nexus met while calculating.
    workingTime: The working hours used in the calculation. `None` until `roles.upsert_automation_settings` has been called.
    workload: The formula behind `workload_person_hours`. `None` if it is missing or invalid.
    money: The role's costs and revenue. There are none unless the organization has set a currency.
    savingsProjection: What the saved hours are worth at the role's average labour cost. It is an estimate, and not part of `money`.
    unmodelledSystems: The systems that have no such formula. What they save is unknown, not zero.
    grantedSystems: How many collections, workspaces and external tools the role was granted. These are in neither list of systems.
  RoleCoverageContribution:
    id: The id of the system's place in this role, which is the `role_resource_id` for `roles.transition_system_lifecycle`.
    personHours: The person-hours that it saves a year, or would save if it were `LIVE`. `None` if its formula failed.
    formula: The calculation behind `person_hours`. `None` if the stored one is invalid.
    failure: What went wrong in that calculation. `None` if it worked.
    revenue: What the system earns in a year.
    cost: What the system costs in a year.
    savingsProjection: What `person_hours` is worth in money. It does not include `revenue`.
  UnmodelledRoleSystem:
    _like: RoleCoverageContribution
  CoverageRatioModelled:
    ratio: Saved hours divided by all hours, so 0.25 means 25%.
  CoverageRatioNotModelled:
    reason: What is missing or invalid. `NO_WORKLOAD_MODEL` is fixed in the dashboard, and `NO_WORKING_TIME_MODEL` by `roles.upsert_automation_settings`.
  RoleCoverageMoneyNotModelled:
    reason: The organization has no currency. Set one with `roles.upsert_automation_settings`.
  RoleCoverageMoneyModelledTotals:
    workloadCost: What the role's salaries and seats cost a year. `None` if that was never entered.
    workloadRevenue: What the role earns apart from its systems. `None` if that was never entered.
    revenue: What its `LIVE` systems earn in a year.
    cost: What its `LIVE` systems cost in a year.
    net: "`revenue` minus `cost`. It leaves out `workload_cost`, so it is not the result of the whole role."
  CoverageMoneyTermAbsent:
    _: No formula was entered for this amount, so it is unknown.
  CoverageMoneyTermAmount:
    amount: The yearly amount, in the currency of the result's `money`.
  CoverageMoneyTermFailed:
    failure: What went wrong. `None` if the formula gave a result, but in the wrong unit or for the wrong period.
  CoverageSavingsProjectionProjected:
    amount: The saved hours multiplied by `rate_per_hour`.
    ratePerHour: The average cost of one person-hour in this role. It reveals what people are paid.
  CoverageSavingsProjectionUnavailable:
    reason: What is missing or invalid. `NO_WORKLOAD_COST` can also mean that the cost formula failed.
  CoverageIntegrity:
    status: "`DEGRADED` if part of the calculation failed. `warnings` then says which."
  CoverageWarning:
    subject: The part of the calculation that has the problem.
    message: An explanation for people. In a program, test `code`.
  CoverageWarningSubjectImpact:
    id: The `id` of the system's entry in `contributions`.
  CoverageWarningSubjectImpactMoney:
    _like: CoverageWarningSubjectImpact
  CoverageEvaluationFailure:
    message: An explanation for people, whose wording can change. In a program, test `code`.
    at: The input, step or result of the formula that failed.
  CoverageEvaluationSiteInput:
    _like: CoverageRefInput
  CoverageEvaluationSiteStep:
    _like: CoverageRefStep
    fn: The operation of that step.
  CoverageRefInput:
    key: The `key` of one of the formula's `inputs`.
  CoverageRefStep:
    index: A position in the formula's `steps`.
  CoverageFormula:
    inputs: The numbers that the calculation starts from.
    steps: The operations, first to last.
    result: The input or step whose value the formula gives.
  CoverageFormulaInput:
    key: The name by which steps refer to this input. Show `label` to people.
    value: The number as it was entered.
    dimension: What the number measures.
    timeUnit: The unit of a duration, such as `minute` in "5 minutes for each call".
    perPeriod: The period of a rate, such as `day` in "30 calls a day". `None` if the number is not a rate.
  CoverageFormulaStep:
    fn: The operation to apply to `args`.
    args: Two or more operands. Each is an input or the value of a previous step.
  CoverageDimension:
    _: A unit, given as the power of each base quantity. For example, person-hours have 1 for `time` and `person`, and 0 for the others.
  ResolvedCoverageWorkingTimeSetting:
    origin: Whether `value` was set for the whole organization or for this role.

  # Job types, scope lines, variables and the working year
  RoleJobTypeBody:
    name: A label for this way of paying for work, such as `Night shift agent`.
    basis: The pricing method, which supplies the default formulas for cost and hours. `CUSTOM` needs a `cost_expression`.
    group: The subtotal that its lines are added to in the dashboard.
    category: The heading under which the dashboard offers it. It does not affect prices.
    quantityUnit: What a scope line's `quantity` counts, such as `people` or `seats`.
    note: A remark for readers, or `None` for no remark.
    fte: For part-time `SALARY` work, the share of full time, above 0 and up to 1. It affects hours but not cost. `None` means full time.
    parts: The rates that the formulas use. There must be one or more.
    costExpression: A formula for the cost of one unit, using the keys of `parts`. `None` takes the formula of `basis`, and `""` means zero.
    hoursExpression: A formula for the hours of one unit. `None` takes the formula of `basis`, and `""` means zero.
    revenueExpression: A formula for what one unit earns in a year, or `None` for no revenue.
  RoleJobType:
    _like: RoleJobTypeBody
  RoleJobTypePart:
    key: The name that stands for this rate in formulas, such as `salary`.
    label: The name that the dashboard shows for it.
    unit: Text to show beside the number, such as `EUR a year`. It can be empty, and does not affect the calculation.
    source: The rate itself, or the role variable that supplies it.
  RoleJobTypePartSourceFixed:
    kind: "`fixed`, for a rate that is the same in every role."
    value: The rate that formulas get for this part.
  RoleJobTypePartSourceVariable:
    kind: "`variable`, for a rate that each role sets for itself."
    variable: The `key` of a variable, as set with `roles.replace_variables`.
  RoleJobTypeLibrary:
    unreadable: The ids of job types that are missing from `job_types` because their stored rates are invalid.
  RoleJobTypeWriteResponse:
    repricedScopeLines: The number of scope lines, in all roles, that got a new price.
  RoleScopeLinesBody:
    lines: The complete new list, in order, with 200 lines at most. `[]` removes them all.
  RoleScopeLineInput:
    quantity: The amount, in the job type's `quantity_unit`. It cannot be negative; a line with 0 is kept.
    scope: A description of the work, of 200 characters at most. It can be empty.
  RoleScopeLine:
    quantity: The amount, in the job type's `quantity_unit`.
    scope: A description of the work.
  RoleScopeLinesResponse:
    unresolvedVariables: The variables that the lines need but the role lacks. Prices are incomplete until you add them with `roles.replace_variables`.
  RoleVariablesBody:
    variables: The complete new list, with 128 variables at most and no `key` twice.
  RoleVariableInput:
    key: The name by which job types refer to it. It starts with a lower-case letter, followed by letters, digits or underscores.
    label: The name that the dashboard shows for it. It cannot be empty.
    description: An explanation for readers, or `None`.
    unit: Text to show beside the number, such as `%`, or `None`. It does not affect the calculation.
    value: The number to use. `None` means unknown, not 0, and leaves the prices that need it incomplete.
  RoleVariable:
    _like: RoleVariableInput
  RoleWorkingYearBody:
    calendarWeeks: The weeks of the year before any time off, above 0 and up to 53. `None` means not stated.
    paidLeaveWeeks: The weeks of paid leave each year, from 0 to 53. `None` means not stated, which differs from 0.
    publicHolidayDays: The public holidays each year, from 0 to 365 days. `None` means not stated, which differs from 0.
    sicknessDays: The sick days to expect each year, from 0 to 365. `None` means not stated, which differs from 0.
  RoleWorkingYear:
    _like: RoleWorkingYearBody
    weeksWorked: What remains of `calendar_weeks` after all time off, counting five days as a week. It is at least 1, or `None` without `calendar_weeks`.

  # Duties and tasks
  RoleResponsibilityBody:
    text: The duty in words. It cannot be blank or longer than 500 characters.
  RoleResponsibility:
    position: Its place in the list, counted from 0. Removed duties leave gaps in the numbers.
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
    accent: The name of its colour in the dashboard's palette. An old board can have a colour that is no longer offered.
  RoleBoardCard:
    cardId: The id of the agent, workflow or other thing that the card stands for.
    boardId: '`None` if the card is on no board, which the dashboard shows as "Ungrouped".'
  RoleBoardDeleted:
    cardsUnplaced: The number of cards that were on the board and are now on none.
