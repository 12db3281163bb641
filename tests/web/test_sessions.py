"""Whose a chat is, and how workers that share nothing agree on it."""

import itsdangerous

from tests.web.visitor import chunks, first_words, refusal, sent, text_of

MINT = "POST /deployments/{id}/chat-session"


def test_a_worker_mints_once_for_a_chat_that_any_worker_began(ada, server, mount):
    ada.ask("one")
    ada.ask("two")
    mount()
    assert text_of(chunks(ada.replay())) == "two"
    ada.ask("three")

    [(chat_id, texts)] = server.chats.items()
    assert texts == ["one", "two", "three"]
    assert [mint.json.get("chatId") for mint in sent(server, "/chat-session")] == [None, chat_id]


def test_an_expired_token_is_minted_again(ada, server):
    ada.ask("one")
    server.expire_tokens()
    ada.ask("two")
    server.expire_tokens()

    assert text_of(chunks(ada.replay())) == "two"
    assert list(server.chats.values()) == [["one", "two"]]
    assert len(sent(server, "/chat-session")) == 3


def test_a_chat_that_is_gone_gives_way_to_a_new_one(ada, server, mount):
    ada.ask("one")
    server.expire_tokens()
    server.fail(MINT, 404, times=3)
    assert ada.replay().status_code == 204
    assert ada.stop().json() == {"accepted": False, "turnId": None}
    ada.ask("two")
    server.fail("POST /deployments/{id}/chat", 404)
    ada.ask("three")
    mount()
    ada.ask("four")

    assert list(server.chats.values()) == [["one"], ["two"], ["three", "four"]]


def test_a_chat_outlives_a_failure(ada, server, mount):
    ada.ask("one")
    mount()
    server.fail(MINT, 500)
    assert refusal(ada.send("lost"))[0] == 502
    ada.ask("two")

    assert list(server.chats.values()) == [["one", "two"]]


def test_a_chat_is_saved_only_once_nexus_accepts_its_first_turn(ada, server):
    server.fail("POST /deployments/{id}/chat", 400)

    assert refusal(ada.send("one"))[0] == 400
    server.requests.clear()
    assert ada.replay().status_code == 204
    assert server.requests == []


def test_nobody_else_can_read_stop_or_join_a_chat_by_its_id(visit, server, mount):
    mount(anonymous=True)
    owner = visit()
    server.reply("top secret", hold_after=3)
    stream = chunks(owner.send("mine"))
    first_words(stream)

    for other in visit(), visit("bob"):
        for guess in "c1", next(iter(server.chats)):
            assert other.replay(guess).status_code == 204
            assert other.stop(guess).json()["accepted"] is False
        other.ask("theirs")
    server.release()
    assert text_of(stream) == "secret"
    assert list(server.chats.values()) == [["mine"], ["theirs"], ["theirs"]]


def test_a_chat_is_not_left_to_the_next_user_of_a_browser(visit, server, mount):
    mount(anonymous=True)
    browser = visit()
    browser.ask("as nobody")
    for name in "ada", "bob":
        browser.sign_in(name)
        assert browser.replay().status_code == 204
        browser.ask(f"as {name}")
    browser.sign_out()

    assert "as bob" not in browser.replay().text
    assert list(server.chats.values()) == [["as nobody"], ["as ada"], ["as bob"]]


def test_twenty_chats_fit_a_small_cookie_and_one_in_use_stays(ada):
    name = ("n" * 200 + "{}").format
    for number in [*range(20), 0, 20]:
        ada.ask("Hi", chat=name(number))

    assert [ada.replay(name(n)).status_code for n in (0, 1, 2, 20)] == [200, 204, 200, 200]
    assert sum(len(cookie.value) for cookie in ada.cookies) < 1_400


def test_later_turns_leave_the_session_alone(ada):
    responses = [ada.send("Hi", chat=chat) for chat in "abab"]

    assert ["Set-Cookie" in response.headers for response in responses] == [
        True,
        True,
        False,
        False,
    ]


def test_a_worker_keeps_only_the_tokens_that_it_used_last(ada, server, monkeypatch):
    monkeypatch.setattr("nexus._relay.chats.MAX_TOKENS", 2)
    mints = []
    for chat in "abacab":
        ada.ask(chat, chat=chat)
        mints.append(len(sent(server, "/chat-session")))

    assert mints == [1, 2, 2, 3, 3, 4]
    assert list(server.chats.values()) == [["a", "a", "a"], ["b", "b"], ["c"]]


def test_no_key_or_token_reaches_the_browser(ada, server):
    responses = [ada.send("Hi"), ada.replay(), ada.stop()]
    seen = [f"{response.headers}{response.text}" for response in responses]
    if cookie := ada.cookies.get("session"):  # Flask's, which anybody can decode
        seen.append(str(itsdangerous.URLSafeTimedSerializer("").loads_unsafe(cookie)[1]))
        assert "ada" in seen[-1]

    token = sent(server, "/chat")[0].headers["x-chat-session-token"]
    assert token not in str(seen)
    assert server.api_key not in str(seen)


def test_the_identity_secret_signs_the_user(visit, server, mount):
    visit("ada").ask("unsigned")
    mount(identity_secret=server.identity_secret + "\n", anonymous=True)
    visit("zoë").ask("signed")
    visit().ask("anonymous")

    assert list(server.chat_users.values()) == [None, "zoë", None]
    assert sent(server, "/chat-session")[-1].json == {}


def test_an_app_can_have_several_chats(ada, site, routes, server, client):
    sales = client.deployments.create(name="Sales", type="EMBED", agent_id=server.agent_id).id
    nested = "/api/chat/v1.sales"
    site.install(routes(), routes(deployment_id=sales, path="api/chat/v1.sales/"), routes(path="/"))
    ada.ask("support")
    ada.ask("sales", path=nested)

    assert text_of(chunks(ada.replay())) == "support"
    assert text_of(chunks(ada.replay(path=nested))) == "sales"
    assert sales in sent(server, "/chat")[-1].path
    assert ada.ask("root", chat="c2", path="/") == "root"
    assert text_of(chunks(ada.replay("c2", path=""))) == "root"


def test_an_id_is_only_text(ada):
    ada.ask("Hi", chat="a b?c#d%✅")

    assert text_of(chunks(ada.replay("a%20b%3Fc%23d%25%E2%9C%85"))) == "Hi"
