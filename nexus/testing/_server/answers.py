"""Starts the agent's turns, in a chat or in a test of a prompt, from the test's scripts."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable

import attrs

from nexus.testing._server import callbacks, transcript
from nexus.testing._server.messages import JsonObject
from nexus.testing._server.rows import new_id
from nexus.testing._server.state import ServerState
from nexus.testing._server.turns import AnswerScript, TurnLog, text_chunks


def start(
    state: ServerState, text: str, prompt: str | None, on_end: Callable[[TurnLog], None]
) -> TurnLog:
    """Start a turn with the next queued answer, or else the test's function, or else an echo."""
    script = state.queued_answers.popleft() if state.queued_answers else state.default_answer
    script = script or AnswerScript(text_chunks(text))
    if callable(script.answer):
        script = attrs.evolve(script, answer=_with_prompt(script.answer, prompt or ""))

    def end(turn: TurnLog) -> None:
        state.turns.remove(turn)
        on_end(turn)

    turn = TurnLog(script, text, end)
    state.turns.add(turn)
    return turn


async def candidate(state: ServerState, text: str, prompt: str | None) -> JsonObject:
    """Run a turn outside any chat, and return its answer. Raises `CallbackError` if it fails."""
    ended = asyncio.Event()
    turn = start(state, text, prompt, lambda _: ended.set())
    await ended.wait()
    if turn.outcome == "failed":
        raise callbacks.CallbackError(transcript.error_text(turn.frames))
    calls = [
        {"name": frame.get("toolName"), "input": frame.get("input")}
        for frame in turn.frames
        if frame.get("type") == "tool-input-available"
    ]
    content = transcript.answer_text(turn.frames)
    return {"content": content, "toolCalls": calls, "sessionId": new_id()}


def _with_prompt(function: Callable[..., object], prompt: str) -> callbacks.Function:
    """Pass the system prompt to a function that has a parameter `prompt` after its first."""
    try:
        _, *later = inspect.signature(function).parameters.values()
    except ValueError:  # it has no parameter, or is built in
        return function
    parameter = next((one for one in later if one.name == "prompt"), None)
    if parameter is None:
        return function
    if parameter.kind is parameter.POSITIONAL_ONLY:
        return lambda text: function(text, prompt)
    return lambda text: function(text, prompt=prompt)
