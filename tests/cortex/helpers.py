"""Small helpers for the Cortex tests."""

import time

import psutil

from tests.support.blocking import unwrap


def eventually(condition, seconds=20):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.005)
    return value


def is_running(pid):
    """Whether the process exists, other than as a zombie that init has yet to reap."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def types(messages):
    return [message.type for message in messages]


def of_type(kind, messages):
    return [message for message in messages if message.type == kind]


def results(messages):
    return [message.result for message in of_type("result", messages)]


def subtypes(cli):
    """The control requests that the stand-in got after the handshake."""
    return [request["subtype"] for request in cli.requests[1:]]


def responses(cli):
    return [answer["response"] for answer in cli.answers]


def in_turn(*outcomes):
    """A callback that returns or raises each of `outcomes` in turn."""
    remaining = iter(outcomes)

    def callback(*_):
        if isinstance(outcome := next(remaining), BaseException):
            raise outcome
        return outcome

    return callback


def use_tools(cli, count, name="Write"):
    turn = cli.turn()
    for _ in range(count):
        turn.use_tool(name, {"action": "w", "resource": "a"})


def set_control_timeout(session, seconds):
    """Shorten it only after the handshake, which a slow machine would otherwise fail."""
    unwrap(session)._machine.config.control_timeout = seconds


TOOL_NAMES = ["Bash", "bash_output", "Write", "WebSearch", "WebFetch", "mcp__my-db__getRow"]
# Each matcher, and the tools that it must select.
MATCHER_CASES = {
    **dict.fromkeys([None, "", "*", " * ", ".*", "Read, *"], TOOL_NAMES),
    **{matcher: ["Bash"] for matcher in ["Bash", "bash", " BASH\n", "^Bash$", "(?i)bash"]},
    **{matcher: ["WebSearch"] for matcher in ["WebSearch", "web_search", "websearch", ".*Search"]},
    "Bash, Write": ["Bash", "Write"],
    "Bash | Write,": ["Bash", "Write"],
    r"\A(?P<tool>Write|Edit)\Z": ["Write"],
    "Web(Search | Fetch)": ["WebSearch", "WebFetch"],
    "Web[SF].*": ["WebSearch", "WebFetch"],
    "Web[A-Z][a-z]+": ["WebSearch", "WebFetch"],
    "Web(Search), Bash(.*)": ["Bash", "bash_output", "WebSearch"],
    "Bash(Output)?": ["Bash", "bash_output"],
    "[A-C][a-z]{2,3}": ["Bash"],
    r"[^BM]\w+": ["Write", "WebSearch", "WebFetch"],
    "(?!Bash|WebSearch|mcp__).*": ["Write", "WebFetch"],
    "mcp__.*": ["mcp__my-db__getRow"],
    "MCP__my-DB__getrow": ["mcp__my-db__getRow"],
    "Web": [],
}
