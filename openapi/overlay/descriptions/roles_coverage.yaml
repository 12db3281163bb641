# More types of the group `roles`, whose shared names are in roles.yaml.
types:
  # Coverage
  RoleAutomationSettingsBody:
    hoursPerDay: The length of a working day in hours, above 0.
    daysPerWeek: How many days of each week are worked, above 0.
    workingWeeksPerYear: How many weeks of each year are worked, above 0.
    currency: A three-letter code in capitals, such as `EUR`. With `None`, `roles.get_coverage` gives no amounts of money.
  RoleAutomationSettings:
    hoursPerDay: With `days_per_week` and `working_weeks_per_year`, this gives the hours that one person works in a year.
    daysPerWeek: How many days of each week are worked, above 0.
    workingWeeksPerYear: How many weeks of each year are worked, above 0.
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
    id: Set by Nexus. No method takes it; they use `role_id`.
    roleId: Whose settings these are.
  RoleCoverage:
    roleId: Repeats the `role_id` that you passed.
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
    savingsProjection: An estimate of the labour cost that the system saves. It does not include `revenue`.
  UnmodelledRoleSystem:
    _like: RoleCoverageContribution
    reason: Nobody has entered a formula for the work that this system saves.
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
    warnings: The reasons for a `DEGRADED` status. Otherwise there are none.
  CoverageWarning:
    code: The cause in a form that a program can test, such as `WORKLOAD_ZERO_HOURS`.
    severity: Use it to sort problems; `error` is worse than `warning`.
    subject: The part of the calculation that has the problem.
    message: An explanation for people. In a program, test `code`.
  CoverageWarningSubjectImpact:
    id: The `id` of the system's entry in `contributions`.
  CoverageWarningSubjectImpactMoney:
    _like: CoverageWarningSubjectImpact
  CoverageEvaluationFailure:
    code: The cause in a form that a program can test, such as `DIVISION_BY_ZERO`.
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
    version: The format of the formula, of which only one exists so far. Check it before you read `steps`.
    inputs: The numbers that the calculation starts from.
    steps: The operations, first to last.
    result: The input or step whose value the formula gives.
  CoverageFormulaInput:
    key: The name by which steps refer to this input. Show `label` to people.
    value: The number as it was entered.
    dimension: What the number measures.
    timeUnit: The unit of a duration, such as `minute` in "5 minutes for each call".
    perPeriod: The period of a rate, such as `day` in "30 calls a day". `None` if the number is not a rate.
    label: The text to show to people for this part of the formula.
  CoverageFormulaStep:
    fn: The operation to apply to `args`.
    args: Two or more operands. Each is an input or the value of a previous step.
    label: The text to show to people for this part of the formula.
  CoverageDimension:
    _: A unit, given as the power of each base quantity. For example, person-hours have 1 for `time` and `person`, and 0 for the others.
  ResolvedCoverageWorkingTimeSetting:
    value: What the calculation used. `origin` says where it was set.
    origin: Whether `value` was set for the whole organization or for this role.
  GrantedRoleSystems:
    collections: A count; `roles.list_collection_grants` has the entries.
    workspaces: A count; `roles.list_workspace_grants` has the entries.
    externalTools: A count. For a total, add it to `collections` and `workspaces`.

  # Job types, scope lines, variables and the working year
  RoleJobTypeBody:
    name: A label for this way of paying for work, such as `Night shift agent`.
    basis: The pricing method, which supplies the default formulas for cost and hours. With `CUSTOM` there is no default, so write the cost's formula yourself.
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
    id: Use it as `job_type_id` in `roles.replace_scope_lines`, `update_job_type` and `delete_job_type`.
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
    jobTypes: The organization's job types, except those in `unreadable`.
    unreadable: The ids of job types that are missing from `job_types` because their stored rates are invalid.
  RoleJobTypeWriteResponse:
    jobType: What is stored now, with its `id`.
    repricedScopeLines: The number of scope lines, in all roles, that got a new price.
  RoleScopeLinesBody:
    lines: The complete new list, in order, with 200 lines at most. `[]` removes them all.
  RoleScopeLineInput:
    quantity: The amount, in the job type's `quantity_unit`. It cannot be negative; a line with 0 is kept.
    scope: A description of the work, of 200 characters at most. It can be empty.
  RoleScopeLine:
    jobTypeId: How the line is priced, as an `id` from `roles.list_job_types`.
    quantity: The amount, in the job type's `quantity_unit`.
    scope: A description of the work.
    id: Set by Nexus. `roles.replace_scope_lines` does not take it.
  RoleScopeLinesResponse:
    lines: As last given to `roles.replace_scope_lines`, first to last.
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
    id: Set by Nexus. Job types refer to a variable by its `key`.
  RoleWorkingYearBody:
    calendarWeeks: The weeks of the year before any time off, above 0 and up to 53. `None` means not stated.
    paidLeaveWeeks: The weeks of paid leave each year, from 0 to 53. `None` means not stated, which differs from 0.
    publicHolidayDays: The public holidays each year, from 0 to 365 days. `None` means not stated, which differs from 0.
    sicknessDays: The sick days to expect each year, from 0 to 365. `None` means not stated, which differs from 0.
  RoleWorkingYear:
    _like: RoleWorkingYearBody
    weeksWorked: What remains of `calendar_weeks` after all time off, counting five days as a week. It is at least 1, or `None` without `calendar_weeks`.
    id: Set by Nexus. No method takes it; they use `role_id`.
    roleId: Whose settings these are.
  RoleJobTypeDeleteResponse:
    id: Repeats the id that you asked to delete.
  RoleVariablesResponse:
    variables: As last given to `roles.replace_variables`, first to last.
