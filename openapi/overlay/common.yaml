# Regular expressions over a field's wire name. `number` is tried before `integer`, and a group's own
# `numbers` and `timestamps` before either. Milliseconds count as whole, unless averaged. The kind
# only sets annotations and dtypes: a fraction is never converted, nor reported as drift.
rules:
  number:
    - (Usd|Change|Hours|HoursByLifecycle|Weeks|Days|PerYear|PerWeek|PerDay|PerHour)$
    - ([sS]core|[cC]ost|[rR]evenue|Rate|Progress|[vV]alue|Values)$
    - ^avg\w+Ms$
    - ^(amount|deltaVsBaseline|duration|elapsedSeconds|fte|net|quantity|ratio|temperature)$
    - ^(weeksWorked|weight|x|y)$
  integer:
    - ([cC]ount|Bytes|[sS]ize|Tokens|Rows|Children|Traces|Executions|TenThousandths)$
    - ([lL]imit|[oO]ffset|[iI]ndex|Indexes|Code|InSeconds|Ms)$
    - ^total([A-Z]\w+s)?$
    - ^(page|position|ordinal|step|number|min|max|k|repetitions?)$
    - ^(completed|succeeded|failed|pending|running|skipped|done)$
  timestamp:
    - (At|_at)$
    - ^(created|modified|server)Time$
    - ^(since|timestamp|startDate|endDate|lastMessageBefore|lastMessageAfter)$

# Each exported type that no route mentions: a `result`, an `argument`, or `leftOut`.
types:
  PromptAssistantTerminalStatus: result
  PromptAssistantWaitUntil: result
  PromptEvalCase: result
  ScoreValueType: result
  TicketListMeta: result

  CreateAgentSkillBody: argument
  PaginationParams: argument
  RecordScoreDescriptor: argument
  ScoreValue: argument
  TaskModelTuning: argument

  # `nexus.Page[T]`.
  ListCustomersResponse: leftOut
  PageResponse: leftOut
  TicketListPage: leftOut

  # Keywords of a method or a client.
  BrowserChatClientOptions: leftOut
  ChatAttachmentUpload: leftOut
  ChatResumeCursor: leftOut
  ChatResumeOptions: leftOut
  ChatStreamAuth: leftOut
  ChatStreamOptions: leftOut
  HttpClientOptions: leftOut
  NexusClientOptions: leftOut
  RequestOptions: leftOut
  WaitForThreadOptions: leftOut

  # The official client's own workings. Ours are written by hand.
  ContractIssue: leftOut
  ContractReport: leftOut
  ContractReporter: leftOut
  PayloadShape: leftOut
  ResponseContractState: leftOut
  RetryNotice: leftOut
  RetryRefusal: leftOut
  RouteShape: leftOut
  RouteShapeManifest: leftOut
