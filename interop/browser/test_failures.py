"""What the page does when the network, the backend or the agent fails."""

import re
import threading

import pytest
from playwright.sync_api import expect

from interop.browser.servers import workers
from nexus.testing import LocalNexus
from tests.web.visitor import wait_until

POSTS = re.compile(r"/api/chat$")


def intercept_post(page, handle):
    """Give the next message to `handle`, in place of the network."""

    def route(route):
        if route.request.method != "POST" or handled:
            return route.fallback()
        handled.append(route)
        return handle(route)

    handled = []
    page.tab.route(POSTS, route)
    return handled


def test_with_the_backend_down_the_message_is_kept_for_a_retry(page, site, nexus):
    page.attach("notes.txt")
    site.is_down = True
    page.send("Hello")

    page.expect_unsent("Hello", "The server could not be reached.")
    expect(page.picked_files).to_have_text(["notes.txt"])
    site.is_down = False
    page.button("Retry").click()
    page.expect_answers("Hello")
    expect(page.box).to_be_empty()
    expect(page.box).to_be_focused()
    assert list(nexus.attachments.values())[-1].name == "notes.txt"


def test_an_error_page_is_not_shown_and_newer_typing_is_kept(page):
    held = intercept_post(page, lambda route: None)
    page.send("First")
    expect(page.marks).to_have_text(["Sending…"])
    page.box.fill("Second")

    wait_until(lambda: page.tab.title() and held)  # Playwright runs handlers only inside its calls
    held[0].fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")
    page.expect_unsent("First\n\nSecond", "The server had a problem.")
    page.box.clear()
    expect(page.alert).to_have_count(0)


@pytest.mark.parametrize("recovery", ["retry", "reload"])
def test_a_message_whose_response_was_lost_is_not_sent_twice(page, nexus, recovery):
    before = len(nexus.chats)
    intercept_post(page, lambda route: (route.fetch(), route.abort()))
    page.send("Once")
    page.expect_unsent("Once", "could not be reached")

    if recovery == "retry":
        page.button("Retry").click()
    else:
        page.tab.reload()
    page.expect_answers("Once")
    expect(page.box).to_be_empty()
    assert list(nexus.chats.values())[before:] == [["Once"]]


def test_a_message_that_a_reload_cut_off_is_sent_again(page):
    intercept_post(page, lambda route: None)
    with page.tab.expect_request(lambda request: request.method == "POST"):
        page.send("Still here")
    page.tab.reload()

    page.expect_answers("Still here")


def test_it_is_not_sent_again_without_its_files(page):
    intercept_post(page, lambda route: None)
    page.attach("notes.txt")
    page.send("Read this")
    page.tab.reload()

    page.expect_unsent("Read this", "Attach its files again.")


def test_a_message_that_is_refused_after_a_reload_goes_back_to_the_box(open_page):
    arrived, may_refuse = threading.Event(), threading.Event()

    def refuse(request):
        arrived.set()
        may_refuse.wait(30)
        return {"attachments": [{"name": "a.txt", "error": {"message": "No."}}]}

    with LocalNexus() as nexus, workers("flask", nexus) as [url]:  # `respond` cannot be undone
        nexus.respond("POST /deployments/{id}/chat/attachments", refuse)
        page = open_page(url)
        page.attach("a.txt")
        page.send("Read this")
        assert arrived.wait(30)
        page.tab.reload()
        expect(page.questions).to_have_text(["Read this"])

        may_refuse.set()
        page.expect_unsent("Read this", "Attach its files again.")


def test_too_much_in_files_is_explained(page, tmp_path):
    (tmp_path / "film.mp4").write_bytes(bytes(26_000_000))
    page.tab.set_input_files("input[type=file]", tmp_path / "film.mp4")
    page.send("Watch this")
    page.expect_unsent("Watch this", "over the limit of 25 MB")

    page.button("Remove film.mp4").click()
    for number in range(11):
        page.attach(f"{number}.txt")
    page.button("Retry").click()
    page.expect_unsent("Watch this", "Attach at most 10 files")  # from the example's `before_turn`


@pytest.mark.parametrize("recovery", ["retry", "online"])
def test_a_cut_answer_is_marked_and_then_completed(page, site, nexus, recovery):
    nexus.reply("One two three four", hold_after=4)
    page.send("Count")
    expect(page.answers).to_have_text(["One two"])

    site.cut()
    expect(page.alert).to_have_text("The connection was lost before the answer was complete.")
    expect(page.marks).to_have_text(["Incomplete"])
    nexus.release()
    if recovery == "retry":
        page.button("Retry").click()
    else:
        page.tab.evaluate("dispatchEvent(new Event('online'))")
    page.expect_answers("One two three four")
    assert list(nexus.chats.values())[-1] == ["Count"]


def test_an_answer_that_the_backend_lost_is_fetched_and_not_billed_again(page, nexus):
    nexus.reply("One two three", drop_after=3)
    nexus.fail("GET /deployments/{id}/chat/stream", 400)
    page.send("Count")
    expect(page.alert).to_contain_text("incomplete")

    page.button("Retry").click()
    page.expect_answers("One two three")
    assert list(nexus.chats.values())[-1] == ["Count"]


def test_a_failed_answer_is_marked_and_can_be_asked_for_again(page, nexus):
    nexus.reply([{"type": "start"}, {"type": "error", "errorText": "The model is overloaded."}])
    page.send("Hello")
    expect(page.alert).to_have_text("The model is overloaded.")
    expect(page.marks).to_have_text(["Failed"])

    page.tab.reload()
    expect(page.marks).to_have_text(["Failed"])
    page.button("Retry").click()
    page.expect_answers("Hello")
    expect(page.questions).to_have_text(["Hello"])


def test_a_stop_that_fails_says_so_and_can_be_repeated(page, site, nexus):
    nexus.reply("One two three", hold_after=3, stop_shape="error")
    page.send("Count")
    expect(page.answers).to_have_text(["One"])
    expect(page.chats).to_have_count(1)

    site.is_down = True
    page.button("Stop").click()
    expect(page.alert).to_contain_text("The answer was not stopped.")
    site.is_down = False
    page.button("Stop").click()
    page.expect_answers("One", marks=["Stopped"])


def test_a_turn_from_another_device_is_shown_when_it_blocks_a_message(page, open_page, nexus):
    phone = open_page(page.tab.url, like=page)
    nexus.reply("One two three", hold_after=3)
    phone.send("Count")
    expect(phone.answers).to_have_text(["One"])

    page.send("Me too")
    expect(page.alert).to_contain_text("still answering")
    expect(page.answers).to_have_text(["One"])
    page.button("Stop").click()
    page.button("Retry").click()
    page.expect_answers("One", "Me too", marks=["Stopped"])
    phone.expect_answers("One", marks=["Stopped"])


def test_a_chat_that_cannot_be_loaded_does_not_look_empty(page, site):
    page.ask("Hello")
    page.new_chat()
    site.is_down = True
    page.chats.click()

    expect(page.alert).to_contain_text("could not be reached")
    expect(page.box).to_have_count(0)
    site.is_down = False
    page.button("Retry").click()
    page.expect_answers("Hello")
