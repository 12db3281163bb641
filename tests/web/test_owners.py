"""Whose a chat is, and which tokens reach it."""

import pytest

from nexus import NexusClient
from nexus.web import Refusal
from tests.web.fixtures import everywhere
from tests.web.visitor import chunks, first_words, refusal, sent, text_of

MINT = "POST /deployments/{id}/chat-session"


@pytest.fixture
def sales(server):
    """A second deployment."""
    with NexusClient(server.api_key, server.url) as client:
        return client.deployments.create(name="Sales", type="API", agent_id=server.agent_id).id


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

    assert list(server.chats.values()) == [["one", "two"]]
    assert len(sent(server, "/chat-session")) == 2


def test_a_chat_that_nexus_has_lost_goes_on_in_a_new_one(ada, server, mount):
    ada.ask("one")
    server.expire_tokens()
    server.fail(MINT, 404)
    ada.ask("two")
    server.fail("POST /deployments/{id}/chat", 404)
    ada.ask("three")
    mount()
    ada.ask("four")

    assert list(server.chats.values()) == [["one"], ["two"], ["three", "four"]]
    assert ada.texts()[::2] == ["one", "two", "three", "four"]


def test_a_new_token_for_a_chat_with_messages_is_never_for_another_chat(ada, server):
    server.reply("one two", hold_after=3)
    first_words(chunks(ada.send("Hi")))
    server.expire_tokens()
    server.fail(MINT, 404)
    ada.stop()

    assert [mint.json.get("chatId") for mint in sent(server, "/chat-session")] == [
        None,
        *server.chats,
    ]


def test_a_chat_outlives_a_failure(ada, server, mount):
    ada.ask("one")
    mount()
    server.fail(MINT, 500)
    assert refusal(ada.send("lost"))[0] == 502
    ada.ask("two")

    assert list(server.chats.values()) == [["one", "two"]]


def test_a_chat_is_saved_only_once_nexus_accepts_its_first_turn(ada, server, rows):
    server.fail("POST /deployments/{id}/chat", 400)

    assert refusal(ada.send("one"))[0] == 400
    server.requests.clear()
    assert ada.replay().status_code == 204
    assert server.requests == rows() == []


def test_nobody_else_can_read_stop_delete_or_join_a_chat_by_its_id(visit, server, mount):
    mount(anonymous=True)
    owner = visit()
    server.reply("top secret", hold_after=3)
    stream = chunks(owner.send("mine"))
    first_words(stream)

    for other in visit(), visit("bob"):
        for guess in "c1", next(iter(server.chats)):
            assert other.replay(guess).status_code == 204
            assert other.stop(guess).json()["accepted"] is False
            assert other.messages(guess) == other.chats()["chats"] == []
            assert other.delete(guess).status_code == 204
        other.ask("theirs")
    server.release()
    assert text_of(stream) == "secret"
    assert owner.texts() == ["mine", "top secret"]
    assert list(server.chats.values()) == [["mine"], ["theirs"], ["theirs"]]


@everywhere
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


def test_a_worker_keeps_only_the_tokens_that_it_used_last(ada, server, monkeypatch):
    monkeypatch.setattr("nexus.web._turn.tokens.MAX_TOKENS", 2)
    mints = []
    for chat in "abacab":
        ada.ask(chat, chat=chat)
        mints.append(len(sent(server, "/chat-session")))

    assert mints == [1, 2, 2, 3, 3, 4]
    assert list(server.chats.values()) == [["a", "a", "a"], ["b", "b"], ["c"]]


def test_no_key_or_token_reaches_the_browser_or_the_store(ada, server, rows):
    responses = [ada.send("Hi"), ada.replay(), ada.stop()]
    seen = [f"{response.headers}{response.text}" for response in responses]
    seen += rows()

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


@everywhere
def test_an_app_can_have_several_chats(ada, site, routes, server, sales):
    nested = "/api/chat/v1.sales"
    site.install(routes(), routes(deployment_id=sales, path="api/chat/v1.sales/"), routes(path="/"))
    ada.ask("support")
    ada.ask("sales", path=nested)

    assert text_of(chunks(ada.replay())) == "support"
    assert text_of(chunks(ada.replay(path=nested))) == "sales"
    assert sales in sent(server, "/chat")[-1].path
    assert ada.ask("root", chat="c2", path="/") == "root"
    assert text_of(chunks(ada.replay("c2", path=""))) == "root"


@everywhere
def test_an_id_is_only_text(ada):
    ada.ask("Hi", chat="a b?c#d%✅")

    assert text_of(chunks(ada.replay("a%20b%3Fc%23d%25%E2%9C%85"))) == "Hi"
    assert [chat["id"] for chat in ada.chats()["chats"]] == ["a b?c#d%✅"]


def test_a_second_device_has_the_same_chats(visit, server):
    laptop, phone = visit("ada"), visit("ada")
    server.reply("one two", hold_after=3, stop_delay=0)
    first_words(chunks(laptop.send("Hi")))

    assert [chat["id"] for chat in phone.chats()["chats"]] == ["c1"]
    replay = chunks(phone.replay())
    assert phone.stop().json()["accepted"] is True
    assert text_of(replay) == "one "


@everywhere
def test_tenants_share_nothing_even_with_equal_users_and_deployments(ada, server, mount):
    mount(tenants=True)
    red, blue = "/org/red/api/chat", "/org/blue/api/chat"
    server.reply("top secret", hold_after=3)
    stream = chunks(ada.send("red", path=red))

    assert ada.chats(blue)["chats"] == ada.messages(path=blue) == []
    assert ada.replay(path=blue).status_code == ada.delete(path=blue).status_code == 204
    assert ada.stop(path=blue).json()["accepted"] is False
    assert ada.ask("blue", path=blue) == "blue"
    server.release()
    assert text_of(stream) == "top secret"
    assert ada.texts(path=red) == ["red", "top secret"]


@everywhere
def test_each_request_can_choose_its_client_deployment_and_secret(
    ada, site, server, mount, client, sales
):
    def by_tenant(**values):
        return lambda request: values[site.tenant(request)]

    marked = client.with_options(default_headers={"X-Tenant": "blue"})
    mount(
        tenants=True,
        client=by_tenant(red=client, blue=marked),
        deployment_id=by_tenant(red=server.deployment_id, blue=sales),
        identity_secret=by_tenant(red=server.identity_secret, blue=None),
    )
    for tenant in "red", "blue":
        ada.ask("Hi", path=f"/org/{tenant}/api/chat")

    red, blue = sent(server, "/chat-session")
    assert (server.deployment_id in red.path, sales in blue.path) == (True, True)
    assert ("identityHash" in red.json, "identityHash" in blue.json) == (True, False)
    assert (red.headers.get("x-tenant"), blue.headers.get("x-tenant")) == (None, "blue")


def cookie_attributes(response):
    name, *attributes = response.headers["Set-Cookie"].split("; ")
    assert name.startswith("nexus_visitor=")
    return set(attributes)


@everywhere
def test_any_route_gives_an_anonymous_visitor_one_cookie(visit, mount, rows):
    mount(anonymous=True)
    usual = {"HttpOnly", "SameSite=Lax", "Path=/", "Max-Age=31536000"}
    for method, path in [
        ("GET", ""),
        ("POST", ""),
        ("GET", "/c1/messages"),
        ("GET", "/c1/stream"),
        ("POST", "/c1/stop"),
        ("DELETE", "/c1"),
    ]:
        visitor = visit()
        assert cookie_attributes(visitor.call(method, f"/api/chat{path}")) == usual
        assert "Set-Cookie" not in visitor.send("Hi").headers
        assert visitor.cookies["nexus_visitor"] not in str(rows())
    assert "Set-Cookie" not in visit("ada").send("Hi").headers


@everywhere
def test_the_cookie_suits_https_and_a_trusted_site(visit, site, mount):
    mount(anonymous=True, trusted_origins=["https://app.example"])
    usual = {"HttpOnly", "Path=/", "Max-Age=31536000", "Secure"}
    for headers, policy in [
        ({"X-Forwarded-Proto": "https"}, {"SameSite=Lax"}),
        ({"Origin": site.url.replace("http:", "https:")}, {"SameSite=Lax"}),
        ({"Origin": "https://app.example", "Sec-Fetch-Site": "same-site"}, {"SameSite=Lax"}),
        ({"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site"}, {"SameSite=Lax"}),
        ({"Origin": "https://app.example"}, {"SameSite=None", "Partitioned"}),
        (
            {"Origin": "https://app.example", "Sec-Fetch-Site": "cross-site"},
            {"SameSite=None", "Partitioned"},
        ),
    ]:
        assert (
            cookie_attributes(visit().call("GET", "/api/chat", headers=headers)) == usual | policy
        )


def test_a_403_never_replaces_the_cookie(visit, mount):
    def before_turn(request, turn):
        raise Refusal(403, "Not here.")

    mount(anonymous=True, before_turn=before_turn)
    for headers in {"Origin": "https://elsewhere.example"}, {}:
        response = visit().send("Hi", headers=headers)
        assert (response.status_code, response.headers.get("Set-Cookie")) == (403, None)


def test_a_cookie_that_is_easy_to_guess_names_nobody(visit, mount):
    mount(anonymous=True)
    guess = {"Cookie": "nexus_visitor=1"}
    visit().ask("Hi", headers=guess)

    assert visit().call("GET", "/api/chat", headers=guess).json()["chats"] == []
