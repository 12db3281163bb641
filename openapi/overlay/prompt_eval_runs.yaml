summary: Scoring prompt variants against golden conversations.

methods:
  create:
    summary: Start scoring variants against conversations.
    warning: >-
      Each case runs the agent with its real tools, then calls a model to judge it, and both cost money. `preview` counts the
      cases, and `budget_cap_usd_ten_thousandths` sets a limit. Read the result's `warnings`, which also report a run that could
      not be queued. Without the `PROMPT_EVAL` feature, your organization gets a 403.
  preview:
    summary: Check a run's settings and see which cases it would have, at no cost.
    warning: Without the `PROMPT_EVAL` feature, your organization gets a 403.
    repeatable: true
  list: List runs, latest first.
  get: Fetch a run with its cost and, once it has ended, its totals.
  abort:
    summary: Stop a run and keep the cases done so far.
    warning: Cases that have begun still finish, and cost money. The rest become `SKIPPED`.
  results: Fetch all of a run's cases with their scores.
  getCase: Fetch one case with the expected answer, the given one and the judge's reasons.

waiters:
  wait:
    polls: get
    summary: Wait until a run has completed.
    warning: Check each variant's `failed_case_count` in `rollup` before you trust its `mean_score`.
