summary: "Long pieces of work: their plans, agents, diaries and memory."

methods:
  create:
    summary: Start an empty track with the status `PLANNED`.
    warning: A track can be archived, but never deleted.
  updateCurrentStep: Set a track's one-line note of where it stands, or clear it with `None`.
  setStatus: Change a track's status; `DONE` finishes it.
  archive: Archive a track, or undo that with `archived=False`.
  setNextOwner:
    summary: Say who should act next on a track.
    warning: Leaving out `next_owner_ref` clears it.
  list:
    summary: List tracks by number, finished ones included.
    paging: { style: cursor, parameter: cursor, items: tracks, next: nextCursor }
  get: Fetch a track.
  readRollup: Count a track's steps, finished and in total.
  readRollups:
    summary: Count the steps of up to 100 tracks, finished and in total.
    warning: Repeated ids give one entry, so match the results by `track_id`. An unknown id gives zeros, not an error.
  listReady:
    summary: List the tracks that nothing blocks.
    warning: It returns the oldest 50 by default, so a new track can be missing. Check the result's `has_more`.
  listReadyTasks:
    summary: List a track's open steps that nothing blocks.
    warning: It returns 50 by default, so check the result's `has_more`. Tasks that an agent has claimed are listed too.
  listTasks: List all of a track's tasks.
  createDependencyEdge: Make one track wait for another; a cycle is a 409.
  createSection: Add a section to a track's document.
  listSections: List the sections of a track's document, parents first.
  renameSection:
    summary: Change a section's slug.
    warning: Its path changes at once, and so do the paths of all the sections in it.
  readTask: Fetch a task.
  claimTask:
    summary: Record that an agent is working on a task.
    warning: This is not a lock. It replaces another agent's claim without an error, so read the task's `banner` first.
  toggleTask:
    summary: Mark a task done or not done.
    warning: "`done=False` erases the task's evidence. A gate needs `evidence`, and a task above a gate that lacks it is a 422."
  createTaskEdge: Make one of a track's tasks wait for another; a cycle is a 409.
  listTaskEdges: List which of a track's tasks wait for which, in no fixed order.
  importPlan:
    summary: Add a tree of tasks and their dependencies, all or nothing.
    warning: >-
      No other method creates tasks, and none edits or deletes them. A miscounted index in `edges`
      links the wrong tasks without an error.
  listAgents: List the agents that have worked on a track, the most recently active first.
  openAgent: Record that an agent has started on a track; Nexus itself runs nothing.
  beatAgent: Record that an agent is still alive; for one that has ended, this is a 409.
  closeAgent: Record that an agent has ended; `DEAD` and `RETIRED` need a `reason`.
  listDiaryEntries:
    summary: List a track's diary, latest first.
    warning: It returns 50 entries by default and 200 at most, with no sign that older ones exist.
  appendDiaryEntry:
    summary: Write in a track's diary.
    warning: An entry can never be changed or removed.
  listMemoryEntries: List a track's memory entries, and how much of its space they use.
  putMemoryEntry:
    summary: Store a value under a key in a track's memory.
    warning: A track holds 8,000 bytes, and each entry 2,000. A write that does not fit is a 409.
  deleteMemoryEntry: Remove a key from a track's memory.
  listEvents:
    summary: List a track's events, latest first.
    warning: It returns 50 events by default and 200 at most, with no sign that older ones exist. `list_organization_events` can reach them all.
  listOrganizationEvents:
    summary: List the events of all tracks, latest first.
    paging: { style: cursor, parameter: cursor, items: events, next: nextCursor }
  appendEvent:
    summary: Record an event on a track.
    warning: An event can never be changed or removed.

numbers:
  TrackRollup.byKind: integer
  RenameTrackSectionResponse.rowsRewritten: integer
