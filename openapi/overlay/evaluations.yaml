summary: Scoring an AI task against a dataset.

methods:
  createSession:
    summary: Create an evaluation of a task, with an empty dataset.
    warning: An evaluation runs only once. Add its rows, then call `execute`, then `judge`.
  listSessions: List the evaluations of a task, without their scores.
  getSession: Fetch an evaluation with its progress and mean score.
  deleteSession:
    summary: Delete an evaluation.
    warning: Its dataset and results are deleted too.
  getDatasetRows: List the rows of an evaluation's dataset.
  addDatasetRow:
    summary: Add a row to an evaluation's dataset.
    warning: A row added after `execute` is accepted, but never evaluated.
  uploadDataset:
    summary: Load an evaluation's dataset from a file.
    warning: It replaces every row, and is read as CSV unless its name ends in `.json`.
  execute:
    summary: Start running the task on the dataset.
    warning: >-
      It calls a model for each row, which costs money. The evaluation must be a `DRAFT`, so to run the task again, create a new one. `wait_for_execution` waits
      for the end.
  judge:
    summary: Start scoring the task's outputs.
    warning: >-
      It calls a model for each row, which costs money. The evaluation must be `EXECUTED`, and can be judged only once. `wait_for_judging` waits for the end.
  getResults: List each row's output and score.
  listFormats: List the file types that a dataset may have.
  listJudges: List the models that can score outputs.

waiters:
  wait_for_execution:
    summary: Wait until the task has run on every row of the dataset.
    polls: getSession
  wait_for_judging:
    summary: Wait until the judge has scored every result.
    polls: getSession
