summary: An assistant that writes prompts.

methods:
  chat:
    summary: Send the assistant a message, in a new thread or an existing one.
    warning: >-
      The reply and the prompt are written later, which can take many minutes; `wait_for_thread` gets them. Do not send the
      message again while you wait, as that adds a second turn.
  listThreads: List threads, latest first.
  getThread: Fetch a thread with its messages and, once written, its prompt.
  awaitThread:
    summary: Hold one request open until a thread ends, for 55 seconds at most.
    warning: The outcome `timed-out` means that the work goes on, so ask again.
    deadline: { seconds: 10, plusParameter: timeoutSeconds, parameterDefault: 55 }
  deleteThread:
    summary: Delete a thread.
    warning: The thread has the only copy of its prompt, so save that first. This cannot be undone.

waiters:
  wait_for_thread:
    polls: getThread
    official: waitForThread
    result: WaitForThreadResult
    summary: Wait until a thread ends or the assistant asks a question.
    warning: Without `after_message_count`, a thread in which the assistant is waiting for your answer takes the whole `timeout`.

numbers:
  AwaitThreadOptions.timeoutSeconds: integer
