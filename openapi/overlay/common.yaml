# Regular expressions over a field's wire name. `number` is tried before `integer`, and a group's own
# `numbers` and `timestamps` before either. A measured duration is a `number`: nothing promises that it
# is whole, and calling it an integer would turn a fraction into a false contract report.
rules:
  number:
    - (Usd|Change|Hours|HoursByLifecycle|Weeks|Days|PerYear|PerWeek|PerDay|PerHour)$
    - ([sS]core|[cC]ost|[rR]evenue|Rate|Progress|[vV]alue|Values)$
    - ([dD]uration|latency|Time|ttft|waited|delay)Ms$
    - ^(amount|deltaVsBaseline|duration|elapsedSeconds|fte|net|quantity|ratio|temperature)$
    - ^(weeksWorked|weight|x|y)$
  integer:
    - ([cC]ount|Bytes|[sS]ize|Tokens|Rows|Children|Traces|Executions|TenThousandths)$
    - ([lL]imit|[oO]ffset|[iI]ndex|Indexes|Code|InSeconds)$
    - ^total([A-Z]\w+s)?$
    - ^(page|position|ordinal|step|number|min|max|k|repetitions?)$
    - ^(completed|succeeded|failed|pending|running|skipped|done)$
  timestamp:
    - (At|_at)$
    - ^(created|modified|server)Time$
    - ^(since|timestamp|startDate|endDate|lastMessageBefore|lastMessageAfter)$

# Official types that no route mentions, and why they are wanted.
types:
  PaginationMeta: A page's `meta`.
  PromptAssistantWaitUntil: The `until` of `wait_for_thread`.
