shared:
  arguments:
    scorableType: What `scorable_id` refers to.
    scorableId: The UUID of the message, chat, generation, trace, workflow run or node run.
    name: What is measured, such as `helpfulness`. Use the same name for scores that you want to compare.
    emitterId: The UUID of what gave the score, if that has one, such as a judge or a workflow node.
    emitterName: A readable name for what gave the score.
    reasoning: Why the score has this value.
    metadata: Any JSON value to store with the score. You get it back as it is, but cannot search by it.
    valueType: "Which one value you give: `numeric_value`, `categorical_value` or `boolean_value`."
    numericValue: The score as a finite number.
    categoricalValue: The score as a label that is not empty.
    booleanValue: The score as yes or no.
  results:
    name: What is measured, such as `helpfulness`.
    scorableType: What `scorable_id` refers to.
    scorableId: The UUID of the thing that got the score.
    emitterType: The kind of source that gave the score. It is `CUSTOM_KPI` for every score from `scores.record`.
    emitterId: The id of the source, such as a judge or a workflow node. `None` if it has no id.
    emitterName: A readable name for the source, if one was given.
    reasoning: Why the score has this value, if the source said.
    metadata: The JSON value that was stored with the score.
    valueType: "Which field holds the score: `numeric_value`, `categorical_value` or `boolean_value`."

types:
  RecordScoreResponse:
    scoreId: Matches the new entry's `id` in `scores.list`.
  PublicScoreBoolean:
    id: The `score_id` that `scores.record` returned for it.
  PublicScoreCategorical:
    id: The `score_id` that `scores.record` returned for it.
  PublicScoreNumeric:
    id: The `score_id` that `scores.record` returned for it.
