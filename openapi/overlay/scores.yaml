summary: Scores given to messages, chats, traces and runs.

methods:
  record:
    summary: Give something a score.
    warning: A score can never be changed or deleted. A second score of the same name is added beside the first.
  list:
    summary: List the scores of one thing, latest first.
    warning: An unknown id gives an empty list, not an error.
