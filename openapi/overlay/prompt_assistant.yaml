summary: An assistant that writes prompts.

methods:
  chat:
    summary: Send the assistant a message, in a new thread or an existing one.
    warning: The prompt is written later, in the background; `wait_for_thread` gets it.
  listThreads: List threads, latest first.
  getThread: Fetch a thread with its messages and, once written, its prompt.
  awaitThread:
    summary: Hold one request open until a thread ends, for 55 seconds at most.
    warning: The outcome `timed-out` means that the work goes on, so ask again.
    deadline: { seconds: 10, plusParameter: timeoutSeconds, parameterDefault: 55 }
  deleteThread:
    summary: Delete a thread.
    warning: The API has no way to bring it back.

waiters:
  wait_for_thread:
    polls: getThread
    official: waitForThread
    result: WaitForThreadResult
    summary: Wait until a thread ends or the assistant asks a question.

numbers:
  AwaitThreadOptions.timeoutSeconds: integer
