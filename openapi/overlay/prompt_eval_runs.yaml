summary: Scoring prompt variants against model conversations.

methods:
  create:
    summary: Start scoring variants against conversations.
    warning: Each case calls models, which costs money; `preview` counts them and `budget_cap_usd_ten_thousandths` sets a limit.
  preview: See which cases a run would have, at no cost.
  list: List runs, latest first.
  get: Fetch a run with its cost and, once it has ended, its totals.
  abort: Stop a run and keep the cases done so far.
  results: Fetch all of a run's cases with their scores.
  getCase: Fetch one case with the expected answer, the given one and the judge's reasons.

waiters:
  wait:
    polls: get
    summary: Wait until a run has completed.
