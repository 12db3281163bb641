shared:
  arguments:
    threadId: The thread's id, as `prompt_assistant.chat` or `prompt_assistant.list_threads` returns it.
  results:
    status: >-
      `"in_progress"` while you and the assistant talk, and `"generating"` while it writes the prompt. The other states mean that
      the work has ended.
methods:
  awaitThread:
    timeoutSeconds: How many seconds the server waits before it responds, from 1 to 55. 55 by default.
    afterMessageCount: >-
      The number of messages that the thread had before your last `chat`. Give it so that the wait ends at the assistant's reply,
      and never with an earlier turn's result.
types:
  PromptAssistantChatBody:
    message: What you want the prompt to do, or your answer to the assistant's question.
    threadId: >-
      The thread to continue; by default a new one starts. An unknown id also starts a new one, with no error, so check the
      result's `thread_id`.
    mode: What the prompt is for, `"agent"` or `"ai-task"`. Give the same mode throughout a thread, as Nexus does not check it.
  PromptAssistantChatResponse:
    threadId: Pass it to `wait_for_thread`, and to `chat` for your next message.
    response: Empty when the call returns. The reply appears later in the thread's `messages`.
  PromptAssistantThreadSummary:
    summary: The name of the generated prompt or, until there is one, the first 140 characters of your first message. It need not be unique.
  PromptAssistantThreadResponse:
    promptResult: The generated prompt. Use it only when `status` is `"completed"`; before that it is `None` or from an earlier turn.
    updatedAt: When the thread last changed, not counting new messages. `progress.last_activity_at` counts those too.
    progress: Timings that help you tell slow work from work that has stalled.
  PromptAssistantThreadMessage:
    role: >-
      `"user"` for your messages and `"assistant"` for the replies.
  PromptAssistantThreadProgress:
    state: The same as the thread's `status`.
    isTerminal: Whether the work has ended, as completed, failed or cancelled.
    since: When the current `state` began.
    elapsedSeconds: The time from `since` to `server_time`, in whole seconds.
    lastActivityAt: The time of the last message or change of state. If it stops moving during `"generating"`, the work has stalled.
    serverTime: The server's time of this reading. Compare the other times with it, not with your own clock.
  PromptResult:
    prompt: The text to use, unchanged. For an agent it includes section markup, which must stay; for an AI task it is plain text.
    name: A suggested name for the agent or task.
    description: A suggested description of the agent or task.
    input: What the task should receive. Set only in the mode `"ai-task"`.
    output: What the task should return. Set only in the mode `"ai-task"`.
    agentFields: Suggested values for the agent's other fields. Set only in the mode `"agent"`.
  AwaitThreadResult:
    outcome: >-
      `"terminal"` if the work has ended, even in failure, and `"assistant-replied"` if it is your turn. After `"timed-out"` the
      work goes on, so call again.
    waitedMs: How long the server waited, in milliseconds.
    thread: The thread at the end of the wait.
  WaitForThreadResult:
    outcome: >-
      `"terminal"` if the work has ended, even in failure, and `"assistant-replied"` if it is your turn. After `"generating"` or
      `"timed-out"` the work goes on.
    waitedMs: How long the wait took, in milliseconds.
    thread: The thread as last seen, even if the time ran out.
