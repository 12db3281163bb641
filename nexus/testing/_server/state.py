"""Everything that one server remembers.

A record's `row` is the JSON that the API sends for it. Rows may share nested values with recorded
requests, so a handler replaces such a value and never changes it in place.
"""

from __future__ import annotations

import asyncio
import re
from collections import deque
from collections.abc import Callable

import attrs

from nexus.testing._server.callbacks import Function
from nexus.testing._server.messages import JsonObject, ReceivedFile
from nexus.testing._server.retrieval import Passage
from nexus.testing._server.rows import Rows
from nexus.testing._server.turns import AnswerScript, TurnLog


@attrs.define
class VariantRecord:
    """A branch of an agent's prompt. `promoted_from` maps Main's versions to their sources."""

    row: JsonObject
    versions: Rows[JsonObject] = attrs.Factory(lambda: Rows("Version"))
    promoted_from: dict[str, str] = attrs.Factory(dict)


@attrs.define
class AgentRecord:
    """An agent, and what is deleted with it. `row["prompt"]` is the draft."""

    row: JsonObject
    tools: Rows[JsonObject] = attrs.Factory(lambda: Rows("Tool"))
    versions: Rows[JsonObject] = attrs.Factory(lambda: Rows("Version"))
    production: JsonObject | None = None
    variants: list[VariantRecord] = attrs.Factory(list)
    collections: dict[str, CollectionRecord] = attrs.Factory(dict)
    folder_id: str | None = None

    @property
    def name(self) -> str:
        return f"{self.row['firstName']} {self.row['lastName']}"

    @property
    def live_prompt(self) -> str | None:
        """The prompt that users get. An agent that has never published serves its draft."""
        prompt: str | None = (self.production or self.row)["prompt"]
        return prompt


@attrs.define
class DeploymentRecord:
    """A deployment, and what is deleted with it."""

    row: JsonObject
    templates: Rows[JsonObject] = attrs.Factory(lambda: Rows("Template"))

    def settings(self, group: str) -> JsonObject:
        """One group of settings, which is empty if it was never set."""
        found = self.row["settings"].get(group)
        return found if isinstance(found, dict) else {}


@attrs.define
class DocumentRecord:
    """A document or a folder of documents.

    Attributes:
        indexed_metadata: The metadata when processing last started, which is what queries see.
        passages: The content as queries search it. The first query fills this in.
        next_status: The timer of the next step of processing.
    """

    row: JsonObject
    content: bytes = b""
    children: dict[str, DocumentRecord] = attrs.Factory(dict)
    indexed_metadata: JsonObject | None = None
    passages: list[Passage] | None = None
    next_status: asyncio.TimerHandle | None = None


@attrs.define
class CollectionRecord:
    """A collection. It holds links to documents, and never to a folder."""

    row: JsonObject
    documents: dict[str, DocumentRecord] = attrs.Factory(dict)


@attrs.frozen
class SkillRecord:
    """A task or a workflow, and the function that turns its input into its output."""

    row: JsonObject
    function: Function


@attrs.frozen
class ExecutionRecord:
    """One run of a workflow."""

    row: JsonObject
    task: asyncio.Task[None]


@attrs.define
class GoldenRecord:
    """A golden conversation.

    Attributes:
        channel: The type of its deployment.
        version: The prompt that generates its answers, if that is not the live one.
        candidate: A generated answer that has not been accepted yet.
    """

    row: JsonObject
    channel: str
    version: JsonObject | None
    turns: list[JsonObject] = attrs.Factory(list)
    candidate: JsonObject | None = None

    @property
    def checkpoints(self) -> list[int]:
        return [turn["index"] for turn in self.turns if turn["isCheckpoint"]]


@attrs.frozen
class CaseRecord:
    """One prompt at one checkpoint, with all that it needs as it was when its run was created."""

    row: JsonObject
    channel: str
    criteria: list[str]


@attrs.define
class RunRecord:
    """A run that scores prompts."""

    row: JsonObject
    cases: Rows[CaseRecord] = attrs.Factory(lambda: Rows("Case"))
    task: asyncio.Task[None] | None = None


@attrs.frozen
class TokenClaims:
    """What a chat token grants. A refreshed token has the same claims."""

    session_id: str
    deployment_id: str
    chat_id: str
    user: str | None
    renewable_until: float


@attrs.define
class IssuedToken:
    """One chat token. Times are those of `time.monotonic()`."""

    claims: TokenClaims
    expires: float
    refreshable: bool = True


@attrs.frozen
class TranscriptEntry:
    """One message: `row` is how the inbox shows it, and `parts` how the visitor sees it."""

    row: JsonObject
    parts: list[JsonObject]


@attrs.frozen
class PersonScript:
    """The person in the inbox. `LocalNexus.person` describes the fields."""

    function: Function
    when: re.Pattern[str] | None
    delay: float


@attrs.define
class ConversationRecord:
    """A chat, which is also a conversation in the inbox. It exists from its first message.

    Attributes:
        claims: Those of the token that sent the first message.
        messages: Oldest first. Messages are only ever appended.
        positions: The index of each message, by its id.
        turns: The running turns and the newest one, oldest first.
        visible_characters: The length of all the text that the visitor and the agent exchanged.
        drafts: How many of the agent's answers wait for approval.
        human_reply: The scripted person's work on the newest message.
    """

    row: JsonObject
    claims: TokenClaims
    messages: list[TranscriptEntry] = attrs.Factory(list)
    positions: dict[str, int] = attrs.Factory(dict)
    comments: list[JsonObject] = attrs.Factory(list)
    turns: list[TurnLog] = attrs.Factory(list)
    visible_characters: int = 0
    drafts: int = 0
    human_reply: asyncio.Task[None] | None = None


@attrs.define
class TraceRecord:
    """The trace of one turn, which has exactly one generation.

    Attributes:
        message_count: How many of the chat's messages the model was given.
    """

    row: JsonObject
    generation: JsonObject
    chat: ConversationRecord
    message_count: int
    input_tokens: int
    system_prompt: str | None
    response: str | None = None


@attrs.define
class ServerState:
    """The data of one organization, and the test's instructions to the handlers.

    Attributes:
        processing_time: The seconds that a document takes to become `READY`, and a run to start.
        turns: The agent's running turns, for `LocalNexus.release`.
        failing_documents: How many more documents of each name will end as `ERROR`.
        queued_answers: The scripts of the next turns.
        default_answer: The script of a turn that finds the queue empty.
        silent_turn, closed_status: As in `LocalNexus.imitate`.
    """

    processing_time: float
    agents: Rows[AgentRecord] = attrs.Factory(lambda: Rows("Agent"))
    folders: Rows[JsonObject] = attrs.Factory(lambda: Rows("Folder"))
    deployments: Rows[DeploymentRecord] = attrs.Factory(lambda: Rows("Deployment"))
    documents: Rows[DocumentRecord] = attrs.Factory(lambda: Rows("Document"))
    collections: Rows[CollectionRecord] = attrs.Factory(lambda: Rows("Collection"))
    tasks: Rows[SkillRecord] = attrs.Factory(lambda: Rows("Task"))
    workflows: Rows[SkillRecord] = attrs.Factory(lambda: Rows("Workflow"))
    executions: Rows[ExecutionRecord] = attrs.Factory(lambda: Rows("Execution"))
    polling_tokens: Rows[str] = attrs.Factory(lambda: Rows("Execution"))
    golden: Rows[GoldenRecord] = attrs.Factory(lambda: Rows("Golden conversation"))
    runs: Rows[RunRecord] = attrs.Factory(lambda: Rows("Run"))
    turns: set[TurnLog] = attrs.Factory(set)
    tokens: dict[str, IssuedToken] = attrs.Factory(dict)
    chats: Rows[ConversationRecord] = attrs.Factory(lambda: Rows("Conversation"))
    attachments: dict[str, ReceivedFile] = attrs.Factory(dict)
    traces: Rows[TraceRecord] = attrs.Factory(lambda: Rows("Trace"))
    generations: Rows[TraceRecord] = attrs.Factory(lambda: Rows("Generation"))
    scores: list[JsonObject] = attrs.Factory(list)
    failing_documents: dict[str, float] = attrs.Factory(dict)
    queued_answers: deque[AnswerScript] = attrs.Factory(deque)
    default_answer: AnswerScript | None = None
    judge: Callable[[str, str], object] | None = None
    person: PersonScript | None = None
    silent_turn: str = "finish"
    closed_status: int = 404

    def agent_of(self, deployment_id: str) -> AgentRecord | None:
        """The agent behind a deployment, unless either has been deleted."""
        deployment = self.deployments.get(deployment_id)
        return self.agents.get(deployment.row["agentId"]) if deployment else None
