"""`Query.display`: the work as it happens, and then the result or an error."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus.cortex import CortexError
from tests.cortex.helpers import eventually, is_running


def test_it_prints_text_and_one_short_masked_line_for_each_call(cortex, cli, capsys):
    secret, turn = "hunter2-" * 20, cli.turn().think("Hm").say("Look\x1bing \ud83d\n")
    turn.use_tool("Read", {"file_path": "é.sql"}, output="Not shown")
    turn.use_tool("Bash", {"command": f"login {secret}\n\u2028\x1b[2J" + "x" * 200})
    turn.emit({"type": "assistant", "message": 5}).say(f"Two\nlines: {secret}")
    query = cortex.query(["a", "b"], env={"MY_TOKEN": secret}, include_partial_messages=True)
    assert query.display().result == "You said: b"
    assert capsys.readouterr().out.splitlines() == [
        "Looking ?",
        '[Read] {"file_path": "é.sql"}',
        r'[Bash] {"command": "login ***\n \u001b[2J'.ljust(97, "x") + "...",
        *("Two", "lines: ***", "You said: b"),
    ]
    assert not is_running(query.pid)
    with pytest.raises(CortexError, match="no result"):
        query.display()


def test_it_prints_before_the_turn_ends_and_never_returns_an_earlier_answer(cortex, cli, capfd):
    cli.turn()
    cli.turn().say("Working").pause()
    query, printed = cortex.query(["a", "b"]), []
    with ThreadPoolExecutor() as pool:
        displaying = pool.submit(query.display)
        eventually(lambda: printed.append(capfd.readouterr().out) or "Working" in "".join(printed))
        query.close()
        assert "no result" in str(displaying.exception())


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        (("result", "error_max_turns"), "The turn failed"),
        (("say", "Many"), "does not fit output_type"),
        (("exit", 3), "exit code 3"),
    ],
)
def test_it_raises_as_run_does_and_sends_no_further_prompt(cortex, cli, step, complaint):
    getattr(cli.turn(), step[0])(step[1])
    query = cortex.query(["a", "b"], output_type=int)
    with pytest.raises(CortexError, match=complaint) as caught:
        query.display()
    assert (caught.value.result is None) == (step[0] == "exit")
    assert (cli.prompts, is_running(query.pid)) == (["a"], False)
