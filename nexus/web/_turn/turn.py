"""One turn in one worker, from the claimed message to the stored answer.

    send   -> record -> finish     in the worker that got the message
    rejoin -> record -> finish     in a worker that finds the turn open

No browser takes part: hanging up never stops a turn, because a reload looks the same. And nobody
needs to tell a dead worker from a busy one. Several may record the same turn, and all end their
streams alike, but only the first stores the answer and runs `after_turn`.
"""

from __future__ import annotations

import contextlib
import math
import time
from functools import partial
from typing import Final

from nexus._core.chat.access import RefreshingChatAccess, turns_differ
from nexus._core.flow.steps import Response
from nexus._core.http.retry import is_transient
from nexus._core.log import logger
from nexus.errors import NexusApiError, NexusConnectionError, NexusError
from nexus.web._hooks import TurnOutcome
from nexus.web._http import Refusal
from nexus.web._runtime import SMALL_BYTES, Work, poll_delays
from nexus.web._shutdown import ExitingError, delaying_exit, exits
from nexus.web._store.base import TooLargeError
from nexus.web._store.records import LEASE_SECONDS, OpenTurn, StoredChat, StoredMessage
from nexus.web._stream.answer import Answer
from nexus.web._stream.broadcast import Broadcast
from nexus.web._stream.events import CUT, DONE, TOO_LONG, Chunk, ending, opening
from nexus.web._stream.transcriber import Transcriber
from nexus.web._turn import states
from nexus.web._turn.agent import is_bodiless_success
from nexus.web._turn.context import ChatContext
from nexus.web._turn.cursor import fingerprint
from nexus.web._turn.prompt import Prompt

# All are seconds.
_MAX_TURN: Final = 3600.0
_MIN_READING: Final = 2.0  # even an overdue turn gets time to read what it has said
_LAST_FRAMES: Final = 15.0  # for a turn that another worker has stored
_SECOND_LOOK: Final = 0.5
_STORE_RETRIES: Final = 300.0
_STREAM_WAITS_FOR_STORE: Final = 5.0
_STREAM_WAITS_FOR_HOOK: Final = 20.0


class Turn:
    """A chat's open turn, while this worker sends or records it.

    Attributes:
        broadcast: The stream for browsers.
        has_started: Whether the message is out of our hands, so that browsers may read the stream.
        is_ending: Whether the agent has finished, so that a request should wait for the answer.
        saved_at: When this worker stored the answer. It is infinite until then.
    """

    def __init__(self, context: ChatContext, chat: StoredChat) -> None:
        assert chat.turn is not None
        self.id, self.key, self.store = chat.turn.id, chat.key, context.store
        self.broadcast = Broadcast(b"" if chat.turn.adopted else opening(self.id))
        self.has_started = self.is_ending = False
        self.saved_at = math.inf
        self._context, self._agent = context, context.agent
        self._chat = chat  # as this worker last saved or loaded it, with the turn open
        self._as_claimed = chat.turn  # for the hooks, because a DELETE erases the question
        self._reader: Transcriber | None = None
        self._reported_id: str | None = None
        self._is_in_doubt = self._is_stop_sent = self._has_asked_for_mode = False
        self._stop_deadline: float | None = None
        self._exits_before = exits()
        self._reading_since = 0.0
        self._stream_deadline = math.inf
        self._last_events: bytes | None = None

    @property
    def stored(self) -> OpenTurn:
        assert self._chat.turn is not None
        return self._chat.turn

    @property
    def nexus_id(self) -> str | None:
        """Nexus's id for the turn, once a frame or a response has given it."""
        return (self._reader and self._reader.turn_id) or self._reported_id

    # Send. All that can be refused happens here, while the response has yet to get its status.

    async def send(self, prompt: Prompt, request: object) -> None:
        """Take the claimed message to Nexus, at most once. On failure, give up the claim."""
        self._context.watchdog.add(self, self._context.runtime)
        chat_id = self._chat.chat_id
        try:
            text = await self._context.before_turn(request, self._as_claimed)
            try:
                await self._deliver(chat_id, text, prompt)
            except NexusError as error:
                if chat_id is None or not await self._agent.is_gone(chat_id, error):
                    raise
                logger.warning("The chat %s is gone from Nexus, so a new one starts.", chat_id)
                await self._deliver(None, text, prompt)
        except Exception:
            if self._is_in_doubt:  # the turn stays, for the next request to ask Nexus again
                await self._context.apply(states.set_lease, self._chat, 0)
            else:
                await self._context.apply(states.release, self._chat)
            raise
        finally:
            if not self.has_started:
                self._end_stream()

    async def _deliver(self, chat_id: str | None, text: str, prompt: Prompt) -> None:
        """Start the turn in this conversation, or in a new one."""
        access = await self._agent.access(chat_id)
        body: dict[str, object] = {"content": text}
        if files := [(file.name, content) for file, content in prompt.uploads]:
            body["knowledgeIds"] = await self._agent.upload(access, files)
        previous = chat_id and (
            self._chat.last_turn_id or (await self._agent.status(access)).turn_id
        )
        sending = await self._context.apply(
            states.send, self._chat, access.chat_id, previous, fingerprint(text)
        )
        if sending is None:
            raise Refusal(409, "The message took too long to send. Send it again.")
        self._chat = sending
        if self.stored.stop_deadline is not None:
            self._start_to_finish("stopped")
        elif response := await self._post(access, body):
            self._agent.tokens.keep(self._agent.identity, access)
            await self._accept(response)
            self._start_to_record(access, response)
        else:
            await self._accept(None)
            self._start_to_finish("handed_off")

    async def _post(self, access: RefreshingChatAccess, body: object) -> Response | None:
        """The turn's stream. It is `None` if a person has the chat, and Nexus sends no stream."""
        self._is_in_doubt = True
        try:
            return await self._agent.start_turn(access, body)
        except NexusError as error:
            if is_bodiless_success(error) and await self._is_handed_off():
                return None
            try:
                if await self._has_begun_despite(error, access):
                    return await self._agent.reopen(access)
            except NexusError:
                raise error from None
            self._is_in_doubt = False
            raise

    async def _has_begun_despite(self, error: NexusError, access: RefreshingChatAccess) -> bool:
        """Whether it was only the response that got lost."""
        if isinstance(error, NexusApiError) and error.status // 100 == 4:
            return False
        find = partial(self._agent.turn_after, access, self.stored.previous_turn_id)
        if (status := await find()) is None and is_transient(error):
            await self._context.runtime.sleep(_SECOND_LOOK)  # a gateway may give up before Nexus
            status = await find()
        return status is not None

    async def _accept(self, response: Response | None) -> bool:
        """Store that Nexus has the message, and return whether the turn is still open."""
        try:
            running = await self._context.apply(states.accept, self._chat)
        except BaseException:
            if response:
                response.close()
            raise
        self._chat = running or self._chat
        return running is not None

    # Rejoin

    async def rejoin(self) -> Turn | None:
        """Pick up a turn that was sent, and that this worker is not recording.

        Returns the turn that records it here from now on, if any.
        """
        chat_id, previous = self.stored.chat_id or "", self.stored.previous_turn_id
        try:
            access = await self._agent.access(chat_id)
            status = await self._agent.turn_after(access, previous)
            response = await self._agent.reopen(access) if status else None
        except NexusError as error:
            if self.stored.is_overdue():
                return self._start_to_finish("stopped")
            if not await self._agent.is_gone(chat_id, error):
                raise
            status = response = None
        if status is None or response is None:
            return await self._give_up()

        # Nexus streams its newest turn. The next message is sent only after this turn is stored,
        # so if the turn is still open now, the stream is the right one.
        if not await self._accept(response):
            response.close()
            return None
        self._reported_id = status.turn_id
        self.is_ending = not status.running or self.stored.is_overdue()
        return self._start_to_record(access, response)

    async def _give_up(self) -> Turn | None:
        """Close a turn that Nexus does not have, unless it may still turn up there."""
        turn = self.stored
        if turn.adopted:
            await self._context.save(self._chat, states.forget(self._chat))
        elif turn.stage == "sending":
            if not turn.is_being_sent:  # the save fails if the lease was just renewed
                await self._context.save(self._chat, states.release(self._chat))
        elif not turn.is_settling:
            if await self._is_handed_off():
                return self._start_to_finish("handed_off")
            return self._start_to_finish("failed" if turn.stop_deadline is None else "stopped", CUT)
        return None

    # Record

    def _start_to_record(self, access: RefreshingChatAccess, response: Response) -> Turn:
        self._reading_since = time.time()
        self._reader = reader = Transcriber(access, response, needs_start=self.stored.adopted)
        if (turn := self._start(partial(self._record, reader))) is not self:
            reader.close()
        turn.notice(self.stored)
        return turn

    def _start_to_finish(self, outcome: TurnOutcome, *held: Chunk) -> Turn:
        self.is_ending = True
        return self._start(partial(self._finish, outcome, list(held)))

    def _start(self, work: Work) -> Turn:
        """Go on in the background, unless another request in this worker has just done so."""

        async def work_then_end() -> None:
            try:
                await work()
            finally:
                self._end_stream()

        if (turn := self._context.watchdog.add(self, self._context.runtime)) is self:
            try:
                self._context.runtime.spawn(work_then_end)
            except RuntimeError:  # no more threads
                self._end_stream()
                raise
        turn.has_started = True
        if self.is_ending:
            turn.is_ending = True
        return turn

    async def _record(self, reader: Transcriber) -> None:
        """Broadcast the turn to its end. If Nexus is lost, it stays open for a later try."""
        try:
            await self._agent.relay(reader.feed(), self.broadcast.write)
            self.is_ending = True  # although the outcome may take a request
            outcome: TurnOutcome | None = await self._outcome(reader)
        except NexusError as error:
            outcome = await self._outcome_after(error, reader)
        if outcome is None:
            self._last_events = ending("failed", reader.held)
        else:
            self.is_ending = True
            await self._finish(outcome, reader.held)

    async def _outcome(self, reader: Transcriber) -> TurnOutcome:
        if reader.closed and self._stop_deadline is None:  # only a time limit closes it
            raise NexusError(f"The turn did not end within {_MAX_TURN:g} s.")
        apparent = reader.apparent_outcome
        if reader.closed or apparent == "stopped":
            return "stopped"
        if await self._is_handed_off():
            return "handed_off"
        if self.stored.stopped_early:
            return "stopped"
        if apparent == "completed":
            return apparent

        reported = None
        with contextlib.suppress(NexusError):
            status = await self._agent.status(reader.access)
            if not turns_differ(status.turn_id, self.nexus_id):
                reported = status.outcome
        if reported == "stopped" or (reported is None and await self._has_stored_stop()):
            return "stopped"
        if not reader.has_frames:
            if reported is None:
                raise NexusConnectionError("Nexus sent no frame of the turn.")
            reader.held.append(CUT)
            return "failed"
        return "failed" if "failed" in (apparent, reported) else "completed"

    async def _has_stored_stop(self) -> bool:
        """Nexus's record can lag behind its frames."""
        with contextlib.suppress(Exception):  # a failing database must not cost the answer
            turn = (await self._context.load()).turn
            return turn is not None and turn.id == self.id and turn.stop_deadline is not None
        return False

    async def _outcome_after(self, error: NexusError, reader: Transcriber) -> TurnOutcome | None:
        """It is `None` if another try could get the rest of the answer."""
        if await self._is_handed_off():
            return "handed_off"
        logger.error("A chat answer was cut short: %s", error)
        is_cut = isinstance(error, NexusConnectionError | NexusApiError)
        if reader.apparent_outcome is None:
            reader.held.append(CUT if is_cut else TOO_LONG)
        if is_cut:
            return "failed" if await self._agent.is_gone(reader.access.chat_id, error) else None
        with contextlib.suppress(NexusError):  # it is too long or unreadable, and need not go on
            await self.stop()
        return "failed"

    async def _is_handed_off(self) -> bool:
        """Whether the turn has no content because a person has the chat. Nexus is asked once."""
        has_content = self._reader is not None and self._reader.has_content
        if has_content or self._has_asked_for_mode or self.stored.adopted:
            return False
        self._has_asked_for_mode = True
        return await self._agent.is_handed_off(self.stored.chat_id or "")

    # Finish

    async def _finish(self, outcome: TurnOutcome, held: list[Chunk]) -> None:
        """Store the answer, and run `after_turn` if no other worker has.

        The browser's stream ends after both, unless one takes long or the database is failing.
        """
        answer = await self._answer(self.broadcast.after(0)[0], outcome, held)
        self._stream_deadline = time.time() + _STREAM_WAITS_FOR_STORE
        give_up_at = time.time() + _STORE_RETRIES
        for delay in poll_delays():
            try:
                with delaying_exit(self._exits_before):
                    await self._store_and_report(answer)
                return
            except ExitingError:
                return  # the chat's next request stores the answer, and runs the hook
            except TooLargeError as error:
                logger.error("An answer is stored as failed, without its content: %s", error)
                answer = await self._answer(opening(answer.id), "failed", [TOO_LONG])
            except Exception:
                if not self.broadcast.closed:
                    logger.exception("An answer could not be stored yet")
                    self._end_stream()
            if time.time() >= give_up_at:
                logger.error("An answer was not stored. The chat's next request will fetch it.")
                return
            await self._context.runtime.sleep(delay)

    async def _answer(self, events: bytes, outcome: TurnOutcome, held: list[Chunk]) -> Answer:
        self._last_events = ending(outcome, held)
        build = partial(Answer.of, events + self._last_events, outcome)
        return await self._context.runtime.offload(build) if len(events) > SMALL_BYTES else build()

    async def _store_and_report(self, answer: Answer) -> None:
        if not answer.id:  # only an adopted turn can lack even a `start`
            await self._context.apply(states.forget, self._chat)
            return
        message = StoredMessage(answer.content)
        saved = await self._context.apply(
            states.finish, self._chat, message, answer.replay, self.nexus_id
        )
        if saved and not self.stored.adopted:
            self.saved_at = time.time()
            self._stream_deadline = self.saved_at + _STREAM_WAITS_FOR_HOOK
            await self._context.after_turn(self._as_claimed, self.stored.chat_id or "", answer)

    def _end_stream(self) -> None:
        self._context.watchdog.remove(self)
        if self._reader:
            self._reader.close()
        self.broadcast.close((self._last_events or ending("failed", [CUT])) + DONE)

    # Stop. A request only stores a stop. Each worker that records the turn then carries it out.

    async def stop(self) -> bool:
        """Ask Nexus once to stop the turn, and return whether it accepted."""
        if self._reader is None:
            return False
        result = await self._agent.stop(self._reader.access, self.nexus_id)
        if result.accepted:
            self._is_stop_sent, self._reported_id = True, result.turn_id
        return result.accepted

    def notice(self, stored: OpenTurn | None) -> None:
        """Act on what the store says of this turn: that it was stopped, or is no longer open."""
        if not self.has_started:
            if stored is None:
                self._context.watchdog.remove(self)
        elif self._stop_deadline is None:
            if stored is None:
                self._stop_deadline = time.time() + _LAST_FRAMES
            elif stored.stop_deadline is not None:
                self._stop_deadline = stored.stop_deadline
                self._context.runtime.spawn(self._stop_until_accepted)

    async def _stop_until_accepted(self) -> None:
        """Nexus may not know the turn yet, or may be unreachable."""
        delays = poll_delays()
        while self._reader and not (self._is_stop_sent or self._reader.closed):
            try:
                await self.stop()
            except NexusError as error:
                logger.warning("A chat turn could not be stopped yet: %s", error)
            await self._context.runtime.sleep(next(delays))

    # What the watchdog calls, besides `notice`

    def keep_time_limits(self) -> None:
        now = time.time()
        if now >= self._stream_deadline:
            self._end_stream()
        elif self._reader and now >= self._reading_since + _MIN_READING:
            is_too_long = now >= self.stored.since + _MAX_TURN and not self.is_ending
            if is_too_long or now >= (self._stop_deadline or math.inf):
                self._reader.close()  # `_record` then stores what has come

    async def renew_lease(self) -> None:
        if not self.has_started and self.stored.lease_end < time.time() + LEASE_SECONDS * 0.75:
            await self._context.apply(states.set_lease, self._chat)
