shared:
  arguments:
    runId: The run's id, from `prompt_eval_runs.list` or the `run` that `prompt_eval_runs.create` returns.
    caseId: The `id` of one of the `cases` that `prompt_eval_runs.results` returns.
  results:
    totalUsdTenThousandths: The whole cost, in units of $0.0001. Divide by 10,000 for US dollars.
    generationUsdTenThousandths: The cost of the agent's answers, in units of $0.0001.
    judgeUsdTenThousandths: The cost of judging the answers, in units of $0.0001.
    rollup: The totals for each variant. `None` until the run has ended.
    meanScore: The mean score, from 0 to 1. `None` if no case was scored.
    passRate: The share that passed. `None` if no case was scored.
    candidates: The prompt versions that are compared.
    selection: The checkpoints that are tested, by conversation.
methods:
  list:
    agentId: Only the runs for this agent. All of the organization's by default.
types:
  PreviewPromptEvalRunBody:
    conversationIds: The ids of golden conversations, all of one agent and all marked with `golden_conversations.ready`.
    checkpoints: Test only these turns of the conversations named here. The other conversations are tested at all their checkpoints.
    variants: The variants to score, each as a name, an id or `"main"`. The latest version of each is used.
    baseline: The variant that the others are measured against, as a name, an id or `"main"`. The default, `"none"`, gives no `delta_vs_baseline`.
    judge: Changes to the model that scores the answers, or to how often it does.
  CreatePromptEvalRunBody:
    _like: PreviewPromptEvalRunBody
    name: A label by which to recognize the run in `list`.
    budgetCapUsdTenThousandths: The cost at which the run is aborted, in units of $0.0001, so 50_000 is $5. By default there is no limit.
  PromptEvalCheckpointSelection:
    conversationId: One of the run's `conversation_ids`.
    turnIndexes: The `index` of each turn to test, counted from 0. Only checkpoints are accepted.
  PromptEvalJudgeOverride:
    model: The model that scores the answers, `claude-sonnet-5` by default.
    provider: The provider of `model`. If you leave it out, Nexus looks it up.
    repetitions: How many times each criterion is judged, 5 at most.
  CreatePromptEvalRunResult:
    run: The new run, which has not started yet. `prompt_eval_runs.wait` waits for it.
    warnings: Problems that did not raise, such as a very large run or one that could not be queued.
  PromptEvalRunPreview:
    caseCount: The number of cases, one for each pair of prompt version and checkpoint.
    warnings: What `create` would warn about, given the same arguments.
  PromptEvalRun:
    abortReason: "`USER_REQUESTED` after `abort`, or `BUDGET_CAP` if the money ran out. `None` unless the run is `ABORTED`."
    baselineVersionId: The version that the others are measured against. `None` if there is no baseline.
    budgetCapUsdTenThousandths: The cost at which the run is aborted, in units of $0.0001. `None` if there is no limit.
  PromptEvalRunCandidate:
    promptText: The prompt when the run was created. Later edits to the variant do not affect it.
  PromptEvalJudgeConfig:
    repetitions: How many times each criterion is judged.
  PromptEvalRollupVariant:
    failedCaseCount: The number of cases that could not run. It does not count answers that the judge rejected.
    deltaVsBaseline: How far this variant's score is from the baseline's. `None` if the run has no baseline.
  PromptEvalCase:
    _: One prompt version tested at one checkpoint.
    variantName: "`None` if the version is no longer among the run's `candidates`."
    turnIndex: The checkpoint's position in its golden conversation, counted from 0.
    status: "`FAILED` means that the case could not run; the judge's opinion is in a score's `verdict`. `SKIPPED` means that the run was aborted first."
    failureReason: Why the case could not run. `None` unless it is `FAILED`.
    costUsdTenThousandths: In units of $0.0001. Divide by 10,000 for US dollars.
  PromptEvalCaseWithScores:
    _like: PromptEvalCase
    scores: One for each criterion and repetition.
  PromptEvalCaseDetail:
    _like: PromptEvalCaseWithScores
    goldenSnapshot: The expected answer and the turns before it, as they were when the run was created.
    candidate: The answer that the agent gave, if any.
    promptText: The prompt that the agent had for this case.
  PromptEvalGoldenSnapshot:
    content: The expected answer.
    prefix: The turns that came before it.
  PromptEvalCaseCandidate:
    sessionId: The temporary emulator session in which the agent answered.
  PromptEvalScore:
    criterion: What was judged. `"golden_match"` compares with the expected answer, and other names are the checkpoint's own criteria.
    score: From 0 to 1.
    reasoning: The judge's explanation of the score.
    model: The model that judged.
