summary: "Long pieces of work: their plans, agents, diaries and memory."

methods:
  create: Start a track.
  updateCurrentStep: Set a track's one-line note of where it stands, or clear it with `None`.
  setStatus: Change a track's status; `DONE` finishes it.
  archive: Archive a track, or undo that with `archived=False`.
  setNextOwner:
    summary: Hand a track to whoever should act next.
    warning: Leaving out `next_owner_ref` clears it.
  list:
    summary: List tracks by number, finished ones included.
    paging: { style: cursor, parameter: cursor, items: tracks, next: nextCursor }
  get: Fetch a track.
  readRollup: Count a track's leaf tasks, done and in all.
  readRollups:
    summary: Count the leaf tasks of up to 100 tracks.
    warning: Repeated ids give one entry, so match the results by `track_id`.
  listReady: List the tracks that nothing blocks.
  listReadyTasks: List a track's tasks that nothing blocks.
  listTasks: List all of a track's tasks.
  createDependencyEdge: Make one track wait for another.
  createSection: Add a section to a track's document.
  listSections: List the sections of a track's document, parents first.
  renameSection: Change a section's slug, and so the paths beneath it.
  readTask: Fetch a task.
  claimTask:
    summary: Record that an agent is working on a task.
    warning: "It is no lock: an earlier claim is simply replaced."
  toggleTask: Mark a task done or not done; a gate needs `evidence`.
  createTaskEdge: Make one of a track's tasks wait for another.
  listTaskEdges: List which of a track's tasks wait for which.
  importPlan: Add a tree of tasks and their dependencies, all or nothing.
  listAgents: List the agents that have worked on a track.
  openAgent: Record that an agent has started on a track.
  beatAgent: Record that an agent is still alive.
  closeAgent: Record that an agent has ended; `DEAD` and `RETIRED` need a `reason`.
  listDiaryEntries: List a track's diary, latest first.
  appendDiaryEntry:
    summary: Write in a track's diary.
    warning: An entry can never be changed or removed.
  listMemoryEntries: List what a track remembers, and the room it has.
  putMemoryEntry: Store a value under a key in a track's memory.
  deleteMemoryEntry: Remove a key from a track's memory.
  listEvents: List a track's events, latest first.
  listOrganizationEvents:
    summary: List the events of all tracks, latest first.
    paging: { style: cursor, parameter: cursor, items: events, next: nextCursor }
  appendEvent: Record an event on a track.

numbers:
  TrackRollup.byKind: integer
  RenameTrackSectionResponse.rowsRewritten: integer
