"""A scripted agent and a scripted support team, so that the example needs no account."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterator

ANSWERS = [
    """\
I am a **stand-in** for your agent. My answers are scripted, but they take the same route as real \
ones: from Nexus, through your backend, to this page.

| Try this | What happens |
|---|---|
| Ask for a person | The support team takes the chat over |
| Ask about your order | I use a tool |
| Reload while I write | The answer comes back whole |
| Attach an `.exe` file | It is refused, and your message is kept |
| Restart the server | Your chats are still here |""",
    """\
To talk to a real agent, start the example with your key and a deployment:

```sh
export NEXUS_API_KEY=...
export NEXUS_DEPLOYMENT_ID=...
```

Neither of them reaches the browser.""",
    """\
To make this page your own:

1. Copy `examples/web/page`, `hooks.py` and the app for your framework.
2. Replace `anonymous=True` with `user=`, so that chats follow a user to every device.
3. Set your own quota in `hooks.py`.""",
]
ORDER_LOOKUP = [
    {"type": "start"},
    {"type": "tool-input-start", "toolCallId": "call", "toolName": "order_lookup"},
    *[{"type": "tool-input-delta", "toolCallId": "call", "inputTextDelta": " "}] * 15,  # a pause
    {"type": "tool-input-available", "toolCallId": "call", "toolName": "order_lookup", "input": {}},
    {"type": "tool-output-available", "toolCallId": "call", "output": {"status": "shipped"}},
    {"type": "text-start", "id": "text"},
    {"type": "text-delta", "id": "text", "delta": "Order **1042** left our warehouse on Monday."},
    {"type": "text-end", "id": "text"},
    {"type": "finish", "finishReason": "stop"},
]
ASKS_FOR_A_PERSON = r"\b(person|human|someone|support)\b"

answers = itertools.cycle(ANSWERS)


def answer_as_agent(text: str) -> object:
    return ORDER_LOOKUP if "order" in text.lower() else next(answers)


def answer_as_person(text: str) -> str:
    if re.search(ASKS_FOR_A_PERSON, text, re.IGNORECASE):
        return "Hello, this is Sam from support. I have read your chat. How can I help?"
    return "I am on it. To talk to the agent again, start a new chat."


@contextlib.contextmanager
def local_nexus() -> Iterator[None]:
    """Point the environment at a local server that answers slowly enough to watch.

    It forgets its chats when it stops. The app's database still has them, and the routes start a
    new chat in Nexus for one that Nexus no longer has, so an old chat goes on after a restart.
    """
    from nexus.testing import LocalNexus  # a real deployment does not need this extra

    with LocalNexus() as server:
        server.reply(answer_as_agent, delay=0.08)
        server.person(answer_as_person, when=ASKS_FOR_A_PERSON, delay=2)
        os.environ["NEXUS_BASE_URL"] = server.url
        os.environ["NEXUS_API_KEY"] = server.api_key
        os.environ["NEXUS_DEPLOYMENT_ID"] = server.deployment_id
        os.environ["no_proxy"] = "127.0.0.1"  # a proxy could not reach it
        yield
