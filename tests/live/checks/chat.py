"""What the chat stream relies on."""

import re

from tests.live.account import Inconclusive
from tests.live.checks import eventually, refusal, status_of

COUNT = "Count from one to twenty, in words."


def check_stream(account):
    """A turn is a UI message stream with event ids, which ends with `finish` and `[DONE]`."""
    chat, deployment = account.client.chat, account.deployment_id
    token = chat.create_session(deployment).token
    with chat.stream_raw(deployment, {"content": "Say hello."}, token=token) as raw:
        assert raw.is_ui_message_stream
        lines = b"".join(raw).decode().strip().splitlines()
    assert any(line.startswith("id:") for line in lines)
    *_, last, done = (line for line in lines if line.startswith("data:"))
    assert '"finish"' in last
    assert done.endswith("[DONE]")


def check_resume(account):
    """A turn outlives its connection, and resumes after a cursor with no gap and no repeat."""
    chat = account.new_chat()
    with chat.stream(COUNT) as stream:
        first = next(chunk.delta for chunk in stream if chunk.type == "text-delta")
    with chat.resume(last_event_id=stream.last_event_id) as rest:
        later = [chunk.delta for chunk in rest if chunk.type == "text-delta"]
    with chat.resume() as whole:
        replayed = [chunk.delta for chunk in whole if chunk.type == "text-delta"]
    assert first + "".join(later) == "".join(replayed)
    assert eventually(lambda: chat.status().outcome) == "completed"


def check_stop(account):
    """A stopped turn ends with the outcome `stopped`."""
    chat = account.new_chat()
    account.script(COUNT, hold_after=3, stop_delay=0)
    with chat.stream("Write a story of 500 words.") as stream:
        next(stream)
        outcome = chat.stop().outcome
    if outcome == "completed":
        raise Inconclusive("the turn ended before the stop")
    assert outcome == "stopped"


def check_tokens(account):
    """A token can be refreshed once, and a wrong token is a 401."""
    chat, deployment = account.client.chat, account.deployment_id
    session = chat.create_session(deployment)
    renewed = chat.refresh(deployment, token=session.token)
    assert renewed.chat_id == session.chat_id
    assert not chat.status(deployment, token=renewed.token).running
    assert status_of(chat.refresh, deployment, token=session.token) == 401
    assert status_of(chat.status, deployment, token="not-a-token") == 401


def check_history(account):
    """A chat is a 404 with an error code until its first message; then it has a history."""
    chats, deployment, chat = account.client.chat, account.deployment_id, account.new_chat()
    missing = refusal(chats.create_session, deployment, chat_id=chat.chat_id)
    assert missing.status == 404
    assert re.fullmatch(r"(?!HTTP_)[A-Z_]+", missing.code)  # which a gateway's 404 does not have
    assert chat.send("Say hello.").text
    again = chats.conversation(deployment, chat_id=chat.chat_id)
    assert eventually(lambda: [one.role for one in again.history()] == ["user", "assistant"])


def check_attachment(account):
    """An uploaded file goes with a message, and shows in the history."""
    chat = account.new_chat()
    [stored] = chat.upload_attachments([("hours.txt", b"We open at nine.")]).attachments
    assert stored.status == "DONE"
    chat.send("When do we open?", knowledge_ids=[stored.id])
    question = next(iter(chat.history()))
    assert "file" in [part.type for part in question.parts]


def check_trace(account):
    """A turn leaves a trace that names its conversation and has a cost."""
    chat, tracing = account.new_chat(), account.client.tracing
    chat.send("Say hello.")
    traces = eventually(
        lambda: tracing.list_traces(conversation_id=chat.chat_id, status="COMPLETED").data
    )
    assert {trace.conversation_id for trace in traces} == {chat.chat_id}
    assert any(trace.total_cost_usd for trace in traces)
