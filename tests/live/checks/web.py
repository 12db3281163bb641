"""What the web backend relies on, beyond the chat stream: the inbox and scores."""

from tests.live.account import Inconclusive
from tests.live.checks import eventually, refusal, status_of

TOOL_CALL = [
    {"type": "tool-input-available", "toolCallId": "c1", "toolName": "repeat", "input": {}},
    {"type": "tool-output-available", "toolCallId": "c1", "output": "pong"},
    {"type": "finish", "finishReason": "stop"},
]


def started_chat(account, mode="AUTO"):
    """A chat in which the agent has answered once."""
    chat = account.new_chat()
    chat.send("Say hello.")
    assert eventually(lambda: len(visible(account, chat)) == 2)
    account.client.conversations.update_statuses(chat.chat_id, response_handling=mode)
    return chat


def visible(account, chat):
    messages = account.client.conversations.get_messages(chat.chat_id).messages
    return [one for one in messages if one.customer_visible]


def raw_turn(account, chat, text):
    chats, deployment = account.client.chat, account.deployment_id
    token = chats.create_session(deployment, chat_id=chat.chat_id).token
    with chats.stream_raw(deployment, {"content": text}, token=token) as raw:
        assert raw.status_code == 200
        return b"".join(raw)


def check_silent_turn(account):
    """In `MANUAL`, a message reaches the inbox as it was sent, and its turn has no content."""
    chat = started_chat(account, "MANUAL")
    body = raw_turn(account, chat, "Anyone?")
    assert b"text-delta" not in body
    assert b'"error"' not in body
    assert eventually(lambda: len(visible(account, chat)) == 3)
    sent = [one.content.strip() for one in visible(account, chat) if one.sender_type == "CUSTOMER"]
    assert sent == ["Say hello.", "Anyone?"]
    assert account.client.conversations.get(chat.chat_id).response_handling == "MANUAL"
    return "frames" if b"{" in body else "only `[DONE]`" if b"[DONE]" in body else "an empty body"


def check_draft(account):
    """In `ON_APPROVAL`, a draft is neither streamed nor visible."""
    chat = started_chat(account, "ON_APPROVAL")
    assert b"text-delta" not in raw_turn(account, chat, "Say goodbye.")
    assert visible(account, chat)[-1].sender_type == "CUSTOMER"


def check_human_reply(account):
    """A person's reply is a `HUMAN_AGENT` message and keeps the mode; a note is no message."""
    chat, inbox = started_chat(account), account.client.conversations
    inbox.add_comment(chat.chat_id, content="A note.")
    inbox.send_agent_message(chat.chat_id, content="A reply.")
    later = eventually(lambda: visible(account, chat)[2:])
    assert [(one.sender_type, one.content) for one in later] == [("HUMAN_AGENT", "A reply.")]
    assert inbox.get(chat.chat_id).response_handling == "AUTO"


def check_message_pages(account):
    """A conversation's first page has its newest messages, and a cursor leads to older ones."""
    chat, inbox = started_chat(account), account.client.conversations
    question, answer = visible(account, chat)
    newest = inbox.get_messages(chat.chat_id, limit=1, visible_only=True)
    assert [one.id for one in newest.messages] == [answer.id]
    older = inbox.get_messages(chat.chat_id, before=newest.next_before, visible_only=True)
    assert [one.id for one in older.messages] == [question.id]


def check_tool_messages(account):
    """A tool's call and result are in the stream, but hidden in the inbox and the history."""
    client, chat = account.client, account.new_chat()
    client.agents.tools.create(
        account.agent_id,
        label="Repeat",
        type="TASK",
        config={"toolId": account.task_id},
        agent_input_schema={},
    )
    account.script(TOOL_CALL)
    with chat.stream("Call your tool Repeat with the word pong.") as stream:
        if "tool-output-available" not in [chunk.type for chunk in stream]:
            raise Inconclusive("the agent did not call its tool")

    def tool_rows():
        return [one for one in client.conversations.get_messages(chat.chat_id).messages if one.tool]

    assert {one.customer_visible for one in eventually(tool_rows)} == {False}
    assert not any("tool" in part.type for one in chat.history() for part in one.parts)


def check_closed_chat(account):
    """A closed conversation is `DELETED`, and the chat routes refuse it with a 4xx."""
    chat, client, deployment = started_chat(account), account.client, account.deployment_id
    token = client.chat.create_session(deployment, chat_id=chat.chat_id).token
    client.conversations.close(chat.chat_id)
    assert client.conversations.get(chat.chat_id).status == "DELETED"
    session = status_of(client.chat.create_session, deployment, chat_id=chat.chat_id)
    message = refusal(client.chat.stream, deployment, token=token, content="Hello?")
    assert 400 <= session < 500
    assert 400 <= message.status < 500
    return f"{session:d} for a session, {message.status:d} for a message"


def check_score(account):
    """A score is recorded on a chat under the conversation's id."""
    scores, scored = account.client.scores, {"scorable_type": "CHAT"}
    scored["scorable_id"] = started_chat(account).chat_id
    made = scores.record(**scored, name=account.tag, value_type="BOOLEAN", boolean_value=True)
    assert made.score_id in [one.id for one in scores.list(**scored)]
