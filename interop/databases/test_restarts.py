"""No answer and no `after_turn` is lost when a real web server or database goes away."""

import signal
import subprocess

import pytest

from tests.stored.workers import kill
from tests.web.visitor import chunks, first_words, text_of, wait_until

pytestmark = pytest.mark.parametrize(
    ("framework", "database"),
    [("flask", "mariadb"), ("wsgi", "postgresql"), ("asgi", "mariadb"), ("fastapi", "postgresql")],
    indirect=["database"],
)


@pytest.fixture
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def start(framework, database, workers):
    """Starts one more server of the same site."""
    url = database.new_database()
    return lambda: workers.start(framework, url)


def begin(ada, server, text="Hi", chat="c1"):
    """Starts a turn that Nexus holds after its first word, and returns the rest of its stream."""
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send(text, chat=chat))
    first_words(stream)
    return stream


def test_a_graceful_restart_waits_for_after_turn(start, workers, server):
    ada = start()
    begin(ada, server, "Take your time")
    ada.close()  # with no request open, the server itself has no reason to wait
    server.release()
    wait_until((workers.folder / "waiting").exists)

    ada.process.send_signal(signal.SIGTERM)
    with pytest.raises(subprocess.TimeoutExpired):
        ada.process.wait(3)
    (workers.folder / "go").touch()
    ada.process.wait()
    assert workers.turns == [("c1", "completed", "one two")]


@pytest.mark.parametrize("keep_alive", [600])  # a silent stream must not hold up the exit
def test_a_turn_that_ends_as_its_worker_exits_is_left_to_the_next(start, workers, server):
    ada = start()
    begin(ada, server, "Take your time")
    ada.close()
    (workers.folder / "linger").touch()
    ada.process.send_signal(signal.SIGTERM)
    wait_until((workers.folder / "exiting").exists)

    server.release()
    ada_again = start()
    ada_again.chats()  # by now the old worker has had time to store the answer, if it would
    kill(ada.process)
    (workers.folder / "go").touch()
    assert ada_again.texts() == ["Take your time", "one two"]
    wait_until(lambda: workers.turns == [("c1", "completed", "one two")])


def test_every_history_has_the_answers_of_a_killed_worker(start, workers, server, pool):
    doomed, chats = start(), [f"c{number}" for number in range(8)]
    for chat in chats:
        begin(doomed, server, chat=chat)
    first, second = start(), start()
    assert first.chats() == second.chats()
    kill(doomed.process)
    server.release()

    for chat in chats:
        histories = pool.map(lambda ada, chat=chat: ada.texts(chat), [first, second] * 2)
        assert list(histories) == [["Hi", "one two"]] * 4
    wait_until(lambda: len(workers.turns) >= len(chats))
    assert workers.turns == [(chat, "completed", "one two") for chat in chats]


def test_an_answer_outlasts_an_outage_of_the_database(start, database, workers, server):
    ada = start()
    stream = begin(ada, server)
    with database.outage():
        server.release()
        assert text_of(stream) == "two"
        assert ada.send("Anyone?", chat="c2", headers={"Connection": "close"}).status_code == 500
        assert workers.turns == []

    wait_until(lambda: workers.turns)  # with no request for the chat
    assert ada.ask("Again") == "Again"
    assert ada.texts() == ["Hi", "one two", "Again", "Again"]
    assert workers.turns == [("c1", "completed", "Again"), ("c1", "completed", "one two")]
    assert list(server.chats.values()) == [["Hi", "Again"]]
