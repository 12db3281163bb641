"""A matcher selects the tools that the user meant, although the CLI compares runtime ids."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexus.cortex import CortexError, HookMatcher
from nexus.cortex._config.matchers import translate_matcher
from tests.cortex.helpers import MATCHER_CASES, TOOL_NAMES


def recording(matchers, field):
    """A `HookMatcher` for each pattern, and the values of `field` for which each was called."""
    calls = {matcher: [] for matcher in matchers}
    return calls, [
        HookMatcher(matcher, [lambda hook_input, *_, to=seen: to.append(hook_input[field])])
        for matcher, seen in calls.items()
    ]


@pytest.mark.parametrize("event", ["PreToolUse", "PermissionRequest", "PostToolUse"])
def test_which_tools_match(cortex, cli, event):
    turn = cli.turn()
    for name in TOOL_NAMES:
        turn.use_tool(name)
    calls, matchers = recording(MATCHER_CASES, "tool_name")
    cortex.run(hooks={event: matchers}, can_use_tool=lambda *_: {"behavior": "allow"})
    assert calls == MATCHER_CASES


@pytest.mark.parametrize(
    ("event", "field"), [("Notification", "notification_type"), ("PreCompact", "trigger")]
)
def test_other_events_match_their_own_field(cortex, cli, event, field):
    cli.turn().hook(event, **{field: "auto"}).hook(event, **{field: "idle_prompt"})
    calls, matchers = recording(["Auto", "IdlePrompt, manual", "manual"], field)
    cortex.run(hooks={event: matchers})
    assert list(calls.values()) == [["auto"], ["idle_prompt"], []]


@pytest.mark.parametrize(
    ("complaint", "matchers"),
    [
        ("not a valid", ["(", "Bash)", "*.py", "a**", "a*+", "[z-a]", "(?s)a", r"\p{L}", "a\\"]),
        ("not a valid", ["a{3,1}", r"a\2", "[a-", "(" * 2000, "a{99999999999}"]),
        ("never match", ["Bash Write", "Bash;Write", "/Bash/", "Read, Web Search", " ", ",", "^$"]),
        ("never match", ["a^b", "a$b", r"\s+", "[ ;]", "'Bash'", "(?=Bash)", "Bash:rm"]),
        ("not its input", ["Bash(git:*)", "Bash(git *)", "Bash(rm -rf)", "Read(src/.*)"]),
        ("not its input", ["Bash(rm)", "Write, Read(.env)", "Bash(rm.*)|Write"]),
        (r'write "\.\*"', ["mcp__*", "mcp__db__*", "mcp__*__write", "snowflake_*, Bash"]),
        ("at most 10,000 characters", ["a" * 10_001]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_matcher_starts_no_process(cortex, cli, complaint, matchers):
    for matcher in matchers:
        with pytest.raises(CortexError, match=complaint):
            cortex.run(hooks={"PreToolUse": [HookMatcher(matcher, [print])]})
    assert cli.launches == []


atoms = st.sampled_from(["a", "b", "1", ".", r"\w", r"\D", "[a-b]", "[^A]", "[-B]", r"\x41"])
quantifiers = st.sampled_from(["", "", "?", "+", "*", "{2}", "{,2}", "+?"])
patterns = st.recursive(
    st.tuples(atoms, quantifiers).map("".join),
    lambda inner: (
        st.tuples(inner, inner).map("".join)
        | st.tuples(inner, inner, quantifiers).map(lambda parts: "({}|{}){}".format(*parts))
        | st.tuples(inner, inner).map(lambda parts: "(?!{}){}".format(*parts))
    ),
    max_leaves=5,
)


@settings(max_examples=100)
@given(patterns, st.lists(st.text("abAB1_-", min_size=1, max_size=3), min_size=10))
def test_a_regular_expression_keeps_its_meaning_apart_from_case(pattern, names):
    translated = translate_matcher(f"^{pattern}", "PreToolUse")
    for name in names:
        assert bool(re.fullmatch(translated, name)) == bool(re.fullmatch(pattern, name, re.I))
