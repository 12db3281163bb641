shared:
  arguments:
    taskId: The AI task's id, as `skills.list_tasks` or `skills.create_task` returns it.
    sessionId: The evaluation's id, as `evaluations.create_session` or `evaluations.list_sessions` returns it.
  results:
    input: What the task is given for this row.
    expectedOutput: What the judge compares the task's output with, if the row has it.

types:
  CreateEvalSessionBody:
    name: A label that tells this evaluation from the task's other ones.
    description: A note for people. It does not affect the scores.
  AddEvalDatasetRowBody:
    input: What the task is given, as text or a dict.
    expectedOutput: The right output, as text or a dict, for the judge to compare with. The row runs without it too.
    metadata: A dict of your own data. The vendor's CLI says that the service accepts it but does not store it.
  EvaluationsUploadDatasetBody:
    file: >-
      A CSV file, or a JSON list of objects. Only the file's name decides how it is read, so JSON under another name is stored as wrong rows without an error.
  JudgeEvalBody:
    judgeModel: An `id` from `list_judges`. Without it, the service picks a judge, usually `gpt-4o`.
    judgePrompt: Your own instructions for scoring. By default the judge scores accuracy.
  EvalDatasetRow:
    id: Matches `row_id` in `evaluations.get_results`.
    metadata: Your own data for the row. It may be `None` even if you passed some to `add_dataset_row`.
  EvalJudgeType:
    id: The value to pass as `judge_model` to `evaluations.judge`.
    provider: Whose API runs this judge.
    modelName: The name that the provider uses for the model.
    displayName: What to call the judge when people choose one. In code, use `id`.
  EvalResult:
    rowId: The row's id, as `evaluations.get_dataset_rows` lists it.
    actualOutput: What the task produced for this row.
    score: The judge's score. `None` if the row has not been scored; `judge_status` says why.
    judgeComment: The judge's reasons for the score.
    executionTimeMs: How long the task took on this row, in milliseconds. `None` until it ends.
    status: The state of running the task on this row. `COMPLETED` does not mean that it has been scored.
    judgeStatus: The state of scoring this row. It is `PENDING` until you call `evaluations.judge`.
    executionError: The error to read when this row's `status` is `FAILED`. For a failure of the judge, see `judge_error`.
    judgeError: Why the judge could not score this row, if it could not.
  EvalSession:
    id: The `session_id` that the other methods of `evaluations` take, after `task_id`.
    name: A label that tells this evaluation from the task's other ones.
    description: A note for people, which does not affect the scores. `None` if nobody wrote one.
    status: >-
      It goes from `DRAFT` through `EXECUTING`, `EXECUTED` and `JUDGING` to `COMPLETED`. A step that breaks ends as `FAILED`, or returns to the state before it
      so that you can try again.
    taskId: Which AI task runs on the rows. `skills.get_task` fetches it.
    datasetRowCount: How many rows the dataset has.
    completedRows: How many rows the task has finished.
    failedRows: How many rows the task failed on.
  EvalSessionDetail:
    _like: EvalSession
    averageScore: The mean over only the rows that were scored, so check `failed_rows` and `judge_failed_rows` before you trust it. `None` before judging.
    judgedRows: How many rows have a score.
    judgeFailedRows: How many rows the judge tried to score and could not.
    judgeModel: The model that scores the rows, or `None` if none has been chosen yet.
    judgePrompt: The instructions for scoring, or `None` if none have been set.
  EvalSupportedFormat:
    extension: The end of the file's name, with no dot.
    mimeType: The media type of such a file.
    description: Advice for people on when to choose this format.
  UploadDatasetResult:
    rowCount: How many rows the dataset now has.
    columns: The names of the columns, as found in the first row.
    format: How the file was read, `"csv"` or `"json"`.
  DeleteEvalSessionResponse:
    id: Repeats the id that you asked to delete.
    deleted: Never `False`, because a deletion that fails raises an error.
  ExecuteEvalResponse:
    sessionId: Pass it to `evaluations.wait_for_execution`.
    status: Says only that the work has started. No row has a result yet.
  JudgeEvalResponse:
    sessionId: Pass it to `evaluations.wait_for_judging`.
    status: Says only that the scoring has started. There is no mean yet.
