summary: Scoring an AI task against a dataset.

methods:
  createSession: Start a new evaluation of a task.
  listSessions: List the evaluations of a task.
  getSession: Fetch an evaluation with its progress and mean score.
  deleteSession:
    summary: Delete an evaluation.
    warning: Its results go with it.
  getDatasetRows: List the rows of an evaluation's dataset.
  addDatasetRow: Add a row to an evaluation's dataset.
  uploadDataset:
    summary: Load an evaluation's dataset from a file.
    warning: It replaces every row, and is read as CSV unless its name ends in `.json`.
  execute:
    summary: Start running the task on the dataset.
    warning: It calls a model for each row, which costs money.
  judge:
    summary: Start scoring the task's outputs.
    warning: It calls a model for each row, which costs money.
  getResults: List each row's output and score.
  listFormats: List the file types that a dataset may have.
  listJudges: List the models that can score outputs.

waiters:
  wait_for_execution:
    polls: getSession
    summary: Wait until the task has run on every row of the dataset.
  wait_for_judging:
    polls: getSession
    summary: Wait until the judge has scored every result.
