"""The example's page, and so the real `useChat`, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.visitor import message


def send(page, text):
    page.get_by_label("Message").fill(text)
    page.get_by_label("Send").click()


def attach(page, name, content):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "", "buffer": content})


def reload(page):
    with page.expect_response("**/stream") as replay:
        page.reload()
    return replay.value


def expect_answers(page, *texts):
    expect(page.locator("article.assistant")).to_have_text(list(texts))


def expect_finished(page, *texts):
    expect_answers(page, *texts)
    expect(page.get_by_label("Send")).to_be_visible()
    expect_answers(page, *texts)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_first_words_show_before_the_turn_ends(page, nexus):
    nexus.reply("One two three four", hold_after=4)
    send(page, "Count")

    expect_answers(page, "One two")
    nexus.release()
    expect_finished(page, "One two three four")


def test_a_reload_in_mid_answer_ends_with_the_whole_answer_once(page, nexus):
    send(page, "Earlier")
    expect_finished(page, "Earlier")
    nexus.reply("One two three four", hold_after=4)
    send(page, "Count")
    expect_answers(page, "Earlier", "One two")

    assert reload(page).status == 200
    expect(page.get_by_label("Stop")).to_be_visible()
    nexus.release()
    expect_finished(page, "Earlier", "One two three four")
    reload(page).finished()
    send(page, "Later")
    expect_finished(page, "Earlier", "One two three four", "Later")
    assert list(nexus.chats.values())[-1] == ["Earlier", "Count", "Later"]


@pytest.mark.parametrize("shape", ["abort", "error"])
def test_stop_stops_the_turn(page, nexus, shape):
    nexus.reply("One two three four", hold_after=4, stop_shape=shape)
    send(page, "Count")
    expect_answers(page, "One two")

    page.get_by_label("Stop").click()
    expect_finished(page, "One two")
    nexus.release()  # a turn that had only lost its reader would now go on
    reload(page).finished()
    send(page, "Next")
    expect_finished(page, "One two", "Next")


def test_a_second_browser_sees_nothing_of_the_firsts_chat(page, open_page, nexus):
    nexus.reply("Top secret", hold_after=3)
    send(page, "Mine")
    expect_answers(page, "Top")
    chat_id = page.evaluate("JSON.parse(sessionStorage.chat).id")

    other = open_page()
    other.evaluate("id => { sessionStorage.chat = JSON.stringify({ id, messages: [] }) }", chat_id)
    replay = reload(other)
    assert (replay.status, chat_id in replay.url) == (204, True)
    stop = "id => fetch(`/api/chat/${id}/stop`, { method: 'POST' }).then(r => r.json())"
    assert other.evaluate(stop, chat_id) == {"accepted": False, "turnId": None}
    send(other, "Theirs")
    expect_finished(other, "Theirs")

    nexus.release()
    expect_finished(page, "Top secret")
    assert list(nexus.chats.values())[-2:] == [["Mine"], ["Theirs"]]


def test_html_in_an_answer_stays_text(page):
    html = "<b>bold</b> <img src=x onerror=\"document.title='run'\"> <script>throw 1</script>"
    send(page, html)

    expect_finished(page, html)
    expect(page.locator("article p *")).to_have_count(0)


def test_a_file_is_attached_once(page, nexus):
    content, before = bytes(range(256)) * 12_000, len(nexus.attachments)
    attach(page, "résumé.pdf", content)
    send(page, "Read this")
    expect_finished(page, "Read this")
    send(page, "Thanks")
    expect_finished(page, "Read this", "Thanks")

    expect(page.locator("article.user .file")).to_have_text(["résumé.pdf"])
    [(stored_id, file)] = list(nexus.attachments.items())[before:]
    assert (file.name, file.content == content) == ("résumé.pdf", True)
    turns = [request.json for request in nexus.requests if request.path.endswith("/chat")]
    assert turns[-2:] == [
        {"content": "Read this", "knowledgeIds": [stored_id]},
        {"content": "Thanks"},
    ]


@pytest.mark.parametrize(
    ("name", "size", "shown"),
    [("setup.exe", 2, "setup.exe was refused"), ("film.mp4", 25 * 2**20, "over the limit")],
)
def test_a_refused_file_is_explained_and_the_chat_goes_on(page, tmp_path, name, size, shown):
    (tmp_path / name).write_bytes(bytes(size))
    page.set_input_files("input[type=file]", tmp_path / name)
    send(page, "Read this")

    expect(page.get_by_role("alert")).to_contain_text(shown)
    send(page, "Never mind")
    expect_finished(page, "Never mind")


def test_a_cut_is_mended_or_else_shown(page, nexus):
    nexus.reply("One two three", drop_after=3)
    send(page, "Count")
    expect_finished(page, "One two three")
    expect(page.locator("article.assistant p")).to_have_count(1)

    nexus.reply("Four five six", drop_after=3)
    nexus.fail("GET /deployments/{id}/chat/stream", 500)
    send(page, "Go on")
    expect(page.get_by_role("alert")).to_contain_text("incomplete")
    reload(page).finished()
    expect_finished(page, "One two three", "Four five six")


def test_a_page_of_another_origin_cannot_send(page, url, nexus):
    before = len(nexus.requests)
    page.goto(url.replace("127.0.0.1", "localhost"))
    body = json.dumps({"id": "c", "messages": [message("Hi")]})
    post = "([url, body]) => { fetch(url, { method: 'POST', mode: 'no-cors', body }) }"

    with page.expect_response(f"{url}/api/chat") as response:
        page.evaluate(post, [f"{url}/api/chat", body])
    assert response.value.status == 403
    assert len(nexus.requests) == before
