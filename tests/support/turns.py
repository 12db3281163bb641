"""Chat turns as bytes, for the scripted server."""

import json

from tests.support.wire import respond

DONE = b"data: [DONE]\n\n"
STREAM_HEADERS = {"Content-Type": "text/event-stream", "x-vercel-ai-ui-message-stream": "v1"}
TOKEN = "chat-token-s3cret"


def event(frame, id=None):
    name = f"id: {id}\n" if id else ""
    return f"{name}data: {json.dumps(frame, ensure_ascii=False)}\n\n".encode()


def delta(text, id="a"):
    return {"type": "text-delta", "id": id, "delta": text}


def frames_of(*words):
    """The frames of a turn that says `words`."""
    return [
        {"type": "start"},
        {"type": "text-start", "id": "a"},
        *map(delta, words),
        {"type": "text-end", "id": "a"},
        {"type": "finish", "finishReason": "stop"},
    ]


def events_of(frames, turn="t1"):
    return [event(frame, f"{turn}:{number}") for number, frame in enumerate(frames, 1)]


def rest_of(frames, request):
    """What Nexus sends for `request`: an opener for each open block, then the later events."""
    seen = int(request.headers.get("last-event-id", ":0").rpartition(":")[2])
    openers = {}
    for frame in frames[:seen]:
        if frame["type"].endswith("-start"):
            openers[frame["id"]] = event(frame)
        elif frame["type"].endswith("-end"):
            del openers[frame["id"]]
    return [*openers.values(), *events_of(frames)[seen:], DONE]


def sse(*steps, framing="chunked", headers=None, end=None):
    return respond(200, *steps, headers=STREAM_HEADERS | (headers or {}), framing=framing, end=end)


def resuming(frames):
    """The reply of a server that serves the turn rightly from any cursor."""
    return lambda request: sse(b"".join(rest_of(frames, request)))


def ask(client, **options):
    return client.chat.stream("d1", token=TOKEN, content="Hi", **options)


def dicts(chunks):
    return [chunk.to_dict() for chunk in chunks]
