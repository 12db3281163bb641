shared:
  arguments:
    trackId: The track's id, as `tracks.list` or `tracks.create` returns it. Its slug or number does not work here.
    taskId: The task's id, as `tracks.list_tasks` or `tracks.import_plan` returns it.
    agentId: The agent's id, as `tracks.open_agent` or `tracks.list_agents` returns it. It is not an id from `agents.list`.
    limit: The number of items on each page, 50 by default and 200 at most. Iteration is not limited by it.
    cursor: The `next_cursor` of an earlier page with the same filters; other filters are a 400. Iterating the result passes it for you.
  results:
    number: The track's serial number in your organization, counted from 1. Nexus assigns it.
    shortTitle: A name of up to five words. `None` if none was given; show `title` then.
    currentStep: A one-line note of where the track stands. `None` if there is no note.
    nextOwner: Who should act next. `CUE` is an agent, `USER` is any person, and `EVENT` is something outside Nexus. It does not limit who may act.
    nextOwnerRef: What the track waits for while `next_owner` is `EVENT`. Otherwise `None`.
    archivedAt: When the track was archived, in UTC. `None` if it is not archived.
    acceptance: What must be true for the work to count as done.
    gate: If `True`, `tracks.toggle_task` needs `evidence` to mark it done.
    trackMemoryBytes: How much of its memory the track now uses, in bytes.

methods:
  list:
    status: Only tracks with this status. All statuses by default.
    archived: Whether to list archived tracks. `exclude` is the default.
    nextOwner: Only tracks that wait for this kind of actor. `USER` means any person, not just you.
  listReady:
    limit: The most tracks to return, 50 by default and 200 at most. There are no further pages.
  listReadyTasks:
    limit: The most tasks to return, workable and waiting together; 50 by default and 200 at most. There are no further pages.
  readRollups:
    trackIds: Up to 100 ids from `tracks.list`.
  renameSection:
    sectionId: The section's id, as `tracks.list_sections` or `tracks.create_section` returns it.
  listAgents:
    state: Return just the agents with this state. All states by default.
  listDiaryEntries:
    kind: Return just this kind of entry. All kinds by default.
    limit: The most entries to return, 50 by default and 200 at most. There are no further pages.
  deleteMemoryEntry:
    key: The entry's key, as `tracks.list_memory_entries` shows it. An unknown key is not an error.
  listEvents:
    limit: The most events to return, 50 by default and 200 at most. There are no further pages.
  listOrganizationEvents:
    since: Only events from this moment on. It needs a time of day as well as a date.
    type: Only events whose `type` is exactly this. All types by default.

types:
  CreateTrackBody:
    slug: A readable key of up to 64 lower-case letters, digits and hyphens, with no hyphen first. It is a 409 if your organization already has it.
    title: The track's full name, which is also shown where there is no `short_title`.
    shortTitle: A brief name for lists. More than five words or 80 characters is refused. It cannot be set later.
    currentStep: A one-line note of where the track stands, of up to 400 characters.
    nextOwner: Who should act first. `CUE` is an agent, `USER` (the default) is a person, and `EVENT` is something outside Nexus.
  UpdateTrackCurrentStepBody:
    currentStep: The new note, of up to 400 characters and not blank. `None` removes the note.
  SetTrackStatusBody:
    status: Any status can follow any other. `tracks.list_ready` leaves out `DONE` and `BLOCKED` tracks, but not those `IN_REVIEW`.
  ArchiveTrackBody:
    archived: >-
      `True` hides the track from `tracks.list_ready` and, by default, from `tracks.list`. `False` shows it again. Its
      status and content do not change.
  SetTrackNextOwnerBody:
    nextOwner: "`CUE` for an agent, `USER` for a person, or `EVENT` for something outside Nexus."
    nextOwnerRef: What the track waits for, such as a watcher's name. It is a 400 unless `next_owner` is `EVENT`. Leaving it out erases the old value.
  CreateTrackDependencyEdgeBody:
    blockerTrackId: The id of the track to wait for, until its status is `DONE`.
    blockedTrackId: The id of the track to keep out of `tracks.list_ready` until then.
  CreateTrackTaskEdgeBody:
    blockerTaskId: The id of the task to wait for, in this track. A step with subtasks also counts as done once all the steps under it are.
    blockedTaskId: The id of the task to hold back, in this track. Its subtasks are held back too.
  CreateTrackSectionBody:
    parentSectionId: The section to put the new one in. The top level by default.
    slug: The end of the section's `path`. It has up to 64 lower-case letters, digits and hyphens, with no hyphen first. A path that exists is a 409.
    title: The heading above its text.
    body: The text under the heading. Empty by default.
    position: Its place among the sections with the same parent, counted from 0. It goes last by default, or if the number is too high.
  RenameTrackSectionBody:
    newSlug: Up to 64 lower-case letters, digits and hyphens, with no hyphen first. It is a 409 if a section with the same parent has it.
  ClaimTrackTaskBody:
    agentId: The id that `tracks.open_agent` returned. It is a 409 if that agent has ended or is on another track.
  ToggleTrackTaskBody:
    done: "`True` finishes the task. `False` opens it again, and erases its `evidence`."
    evidence: Your proof that the work is done. A gate needs it. It has no effect with `done=False`.
  ImportTrackPlanBody:
    parentTaskId: An existing task to put the new ones under. The top level by default.
    tasks: The tasks to add, each with its subtasks in `children`. The tree can have up to four levels.
    edges: Which of the new tasks wait for which. If they form a cycle, nothing is imported.
  TrackPlanNode:
    title: The task's full name, which is also shown where there is no `short_title`.
    shortTitle: A brief name for lists, limited to five words and to 80 characters.
    acceptance: What must be true for the task to count as done, in up to 400 characters.
    gate: If `True`, neither this task nor any above it can be marked done until this one has `evidence`.
    kind: >-
      `STEP`, the default, is work to do. `DECISION` and `DEFINITION` are notes, which never count as progress or become
      ready. Subtasks do not inherit it.
    nextOwner: Who should do it. `CUE` (the default) is an agent, `USER` is a person, and `EVENT` is something outside Nexus. Subtasks do not inherit it.
    children: Its subtasks, in order.
  TrackPlanEdge:
    _: A dependency between two tasks of a plan. Number the tasks from 0 as you would read an outline, with subtasks directly after their parent.
    blockerIndex: The number of the task to wait for. If A has the subtasks A1 and A2, and B follows A, then A is 0, A1 is 1, A2 is 2 and B is 3.
    blockedIndex: The number of the task to hold back, counted like `blocker_index`.
  OpenTrackAgentBody:
    name: What to call the agent, 1 to 128 characters. It is a 409 while another `OPEN` agent of the track has this name.
    dependsOn: The names of the agents that it relies on. This is only a note, which Nexus neither checks nor enforces.
    acceptance: What must be true for the agent's work to count as done.
    inputs: Any JSON data to store for the agent.
    outputPath: A note of the path where its results should go.
    model: A note of the language model that it uses. It does not choose one.
  CloseTrackAgentBody:
    state: "`CLOSED` for a normal end. `DEAD` and `RETIRED` need a `reason`."
    reason: Why it ended. For `DEAD` and `RETIRED`, fewer than 15 characters is a 400; spaces at either end do not count.
  AppendTrackDiaryEntryBody:
    kind: The entry's category, by which `tracks.list_diary_entries` can filter.
    body: The text to record. To correct it later, write another entry.
    taskId: The id of a task that the entry concerns. An unknown id is a 404.
    agentId: The id, from `tracks.open_agent`, of an agent that the entry concerns. An unknown id is a 404.
    workspaceId: The id of the workspace that holds `artifact_path`. An unknown id is a 404.
    artifactPath: Where to find a supporting file, such as a test log.
  PutTrackMemoryEntryBody:
    key: Up to 128 ASCII letters, digits, dots, underscores and hyphens. The first must be a letter or digit.
    value: The text to store, up to 2,000 bytes as UTF-8. It replaces what the key held.
  AppendTrackEventBody:
    type: Your name for this kind of event, such as `build.failed`; 1 to 128 characters.
    payload: Any JSON data to store with the event. You cannot search by it.
    actorAgentId: The agent behind the event, by the id that `tracks.open_agent` returned.

  Track:
    doneAt: When the track last became `DONE`, in UTC. `None` with any other status, and for some old tracks that are done.
  ListTracksResponse:
    total: The number of tracks that match the filters, on all pages together.
    hasMore: Whether another page follows.
    nextCursor: The `cursor` for the next page. `None` on the last one.
  ListReadyTracksResponse:
    tracks: Oldest first. None of them is done, blocked, archived or waiting for an unfinished track.
    hasMore: "`True` if `limit` cut the list short. The newest tracks are the missing ones."
  ListReadyTrackTasksResponse:
    tasks: "Deprecated: read `workable` and `waiting`. This is both lists joined, so it includes tasks that an agent cannot do."
    workable: The tasks that an agent can start, as their `next_owner` is `CUE`. Another agent may already have claimed one.
    waiting: The tasks that no other task blocks, but that need a person or an outside event.
    hasMore: "`True` if `limit` cut the lists short. `waiting` loses tasks before `workable` does."
  TrackRollup:
    done: How many of the tasks counted in `total` are finished.
    total: The number of `STEP` tasks that have no steps under them. Decisions and definitions do not count.
    byKind: The number of tasks of each kind, including parents. A kind with no tasks has 0.
  TrackRollupEntry:
    _like: TrackRollup
  ListTrackRollupsResponse:
    rollups: In the order of `track_ids`, with a repeated id given once. An unknown track has 0 for `done` and `total`.
  TrackEdgeCreated:
    id: The id of the new dependency.
  TrackTaskEdge:
    blockerTaskId: The task that is waited for.
    blockedTaskId: The task that is held back, together with its subtasks.
  TrackSection:
    parentSectionId: The section that it is in. `None` at the top level.
    path: The slugs from the top level down to this section, such as `discovery/notes`.
    position: Its place among the sections with the same parent. The list is sorted by `path`, so sort by this for display.
    body: The text under the heading, or `""` if there is none.
  RenameTrackSectionResponse:
    rowsRewritten: The number of sections whose path changed, including this one. It is 0 if the slug was already that.
  TrackTask:
    banner: A message that says whether an agent is working on the task, and when that agent last reported. Read it before you claim the task.
    parentTaskId: The task that it is part of. `None` at the top level.
    position: Its place among the tasks with the same parent, counted from 0.
    kind: "`STEP` is work to do. `DECISION` and `DEFINITION` are notes, which never count as progress or become ready."
    evidence: The proof that was given when it was marked done.
    doneAt: When it was marked done, in UTC. `None` if it is not done.
    doneByUserId: The user who marked it done. `None` if it is not done, or if an API key with no user did that.
    claimedByAgentId: The agent that claimed it last. The id stays after that agent has ended.
    createdAt: When the task was imported, in UTC. All tasks of one import have the same time.
  ImportTrackPlanResponse:
    taskIdsByIndex: The ids of the new tasks, numbered as in `edges`. Subtasks come directly after their parent.
    edgeIds: The ids of the new dependencies.
  TrackAgent:
    _: A record of a worker on a track. Nexus does not run it.
    state: "`OPEN` until `tracks.close_agent` is called, even if the worker has stopped. See `last_heard_at`."
    dependsOn: The names of the agents that it relies on. Nexus does not enforce this.
    inputs: The data that was given to `tracks.open_agent`.
    outputPath: A note of the path where its results should go.
    model: A note of the language model that it uses.
    reason: Why it ended, as given to `tracks.close_agent`.
    openedAt: When `tracks.open_agent` registered it, in UTC.
    lastHeardAt: The time of its latest `tracks.beat_agent`, or of its start if there was none, in UTC.
    closedAt: When it ended, in UTC. `None` if it is still `OPEN`.
  TrackDiaryEntry:
    artifactPath: Where to find a supporting file in the workspace `workspace_id`.
    authorUserId: The owner of the API key that wrote it. `None` if the key has no owner.
  TrackMemoryEntry:
    valueBytes: The size of `value` as UTF-8, which can be more than its length in characters.
  ListTrackMemoryEntriesResponse:
    budgetBytes: The most that the track can store, in bytes.
  DeleteTrackMemoryEntryResponse:
    deleted: "`False` if there was no such key."
  TrackEvent:
    trackId: "`None` if the event concerns the whole organization."
    type: The name that its writer gave to this kind of event.
    payload: The data that was stored with the event.
    actorUserId: The user behind the event. `None` if it came from an API key that has no owner.
    actorAgentId: The track agent behind the event, if there was one.
  ListOrganizationTrackEventsResponse:
    nextCursor: The `cursor` for the next page, which may turn out empty. `None` when there are no more.
  ReadyTrack:
    slug: A short label for people. Methods need `id`.
