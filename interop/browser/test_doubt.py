"""Where the page and the server could disagree, the server is right, and nothing is lost."""

import threading

import pytest
from playwright.sync_api import expect

from interop.browser.servers import Workers
from nexus.testing import LocalNexus
from tests.web.visitor import sent, wait_until

UPLOAD = "POST /deployments/{id}/chat/attachments"


def test_a_chat_that_is_deleted_in_mid_answer_after_a_reload_stays_gone(page, nexus):
    nexus.reply("One two three", hold_after=3)
    page.send("Count")
    expect(page.answers).to_have_text(["One"])
    page.tab.reload()
    expect(page.answers).to_have_text(["One"])

    page.delete("Count")
    page.expect_answers()
    wait_until(lambda: nexus.open_streams == 0)
    page.ask("Later")
    expect(page.chats).to_have_text(["Later"])
    page.tab.reload()
    expect(page.chats).to_have_text(["Later"])


@pytest.mark.parametrize("recovery", ["retry", "send", "reload"])
def test_a_message_whose_response_was_lost_is_sent_once(page, site, nexus, recovery):
    before = len(nexus.chats)
    post = page.hold_next_post()
    page.send("Once")
    post().fetch()
    site.is_down = True
    post().abort()
    page.expect_unsent("Once", "may not have been sent")
    page.box.fill("More")

    site.is_down = False
    if recovery == "retry":
        page.button("Retry").click()
    elif recovery == "reload":
        page.tab.reload()
    if recovery != "send":
        page.expect_answers("Once")
    page.button("Send").click()
    page.expect_answers("Once", "More")
    assert list(nexus.chats.values())[before:] == [["Once", "More"]]


def test_a_message_that_a_restart_cut_off_goes_with_its_file(open_page):
    arrived, has_restarted = threading.Event(), threading.Event()

    def upload(request):
        arrived.set()
        has_restarted.wait(60)
        return {"attachments": [{"id": "f1", "name": "notes.txt", "status": "DONE"}]}

    with LocalNexus() as nexus, Workers("flask", nexus) as app:  # `respond` cannot be undone
        nexus.respond(UPLOAD, upload)
        page = open_page(app.urls[0])
        page.tab.evaluate("""() => new MutationObserver(() => {
            window.hasShownFailed ||= document.body.textContent.includes("Failed")
        }).observe(document.body, { subtree: true, childList: true, characterData: true })""")
        page.attach("notes.txt")
        page.send("Read this")
        assert arrived.wait(30)
        app.restart()
        has_restarted.set()

        page.button("Retry").click(timeout=60_000)  # once the dead worker's claim has run out
        page.expect_answers("Read this")
        expect(page.tab.locator("article.user .file")).to_have_text(["notes.txt"])
        assert [request.json["knowledgeIds"] for request in sent(nexus, "/chat")] == [["f1"]]
        assert page.tab.evaluate("window.hasShownFailed") is False


def test_two_tabs_show_the_stored_conversation(page, open_page):
    page.ask("One")
    other = open_page(page.tab.url, beside=page)

    page.ask("Two")
    other.expect_answers("One", "Two")
    other.ask("Three")
    page.expect_answers("One", "Two", "Three")

    page.delete("One")
    other.expect_answers()
    other.ask("Anew")
    page.chats.get_by_text("Anew").click()
    page.expect_answers("Anew")


def test_a_page_that_missed_a_send_or_a_delete_catches_up(page, open_page):
    page.ask("One")
    phone = open_page(page.tab.url, like=page)

    page.ask("Two")
    phone.send("Three")
    phone.expect_answers("One", "Two", "Three")
    page.fire("focus")
    page.expect_answers("One", "Two", "Three")

    page.delete("One")
    expect(page.chats).to_have_count(0)
    phone.send("Anew")
    phone.expect_answers("Anew")
    expect(phone.chats).to_have_text(["Anew"])


def test_a_reload_names_the_files_that_it_dropped(page, nexus):
    page.attach("notes.txt")
    page.attach("other.txt")
    page.box.fill("Read this")
    page.tab.reload()

    page.expect_in_box("Read this", "Attach again or remove: notes.txt, other.txt")
    expect(page.button("Send")).to_be_disabled()
    page.attach("notes.txt", b"again")
    page.button("Remove other.txt").click()
    page.button("Send").click()
    page.expect_answers("Read this")
    [file_id] = sent(nexus, "/chat")[-1].json["knowledgeIds"]
    assert nexus.attachments[file_id].content == b"again"


def test_a_message_that_a_reload_cut_off_is_sent_again_but_never_without_its_files(page):
    post = page.hold_next_post()
    page.send("Still here")
    post()
    page.tab.reload()
    page.expect_answers("Still here")

    post = page.hold_next_post()
    page.attach("notes.txt")
    page.send("Read this")
    post()
    page.tab.reload()
    expect(page.alert).to_contain_text(["was not sent", "Attach again or remove: notes.txt"])
    expect(page.box).to_have_value("Read this")


def test_closing_the_tab_asks_first_only_if_something_is_unsent(page, site):
    dialogs = []
    page.tab.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.dismiss()))
    page.ask("Delivered")
    page.tab.reload()
    expect(page.box).to_be_visible()
    assert dialogs == []

    site.is_down = True
    page.send("Hello")
    page.expect_unsent("Hello", "could not be reached")
    with page.tab.expect_event("dialog"):
        page.tab.close(run_before_unload=True)
    expect(page.questions).to_have_text(["Delivered", "Hello"])
    assert dialogs == ["beforeunload"]


def test_a_send_that_fails_while_another_chat_is_open_is_mentioned(page):
    post = page.hold_next_post()
    page.send("Hello")
    page.new_chat()
    post().abort()

    expect(page.alert).to_contain_text("A message in “Hello” was not sent.")
    page.button("Open").click()
    page.button("Retry").click()
    page.expect_answers("Hello")


@pytest.mark.parametrize("patience", ["stop", "wait"])
def test_a_backend_that_never_responds_is_given_up_on(page, site, nexus, patience):
    before = len(nexus.chats)
    site.is_silent = True
    with page.tab.expect_request(lambda request: request.method == "POST"):
        page.send("Hello")
    expect(page.marks).to_have_text(["Sending…"])

    if patience == "stop":
        page.button("Stop").click()
        page.expect_unsent("Hello", "You stopped it.")
    else:
        page.tab.clock.fast_forward("00:21")
        page.expect_unsent("Hello", "The server did not respond.")
    site.is_silent = False
    page.button("Retry").click()
    page.expect_answers("Hello")
    assert list(nexus.chats.values())[before:] == [["Hello"]]


def test_a_stream_that_falls_silent_is_asked_for_again(page, nexus):
    nexus.reply("One two three", hold_after=3)
    page.send("Count")
    expect(page.answers).to_have_text(["One"])

    with page.tab.expect_request("**/stream"):
        page.tab.clock.fast_forward("01:01")
    nexus.release()
    page.expect_answers("One two three")


def test_a_notice_goes_when_its_cause_has_gone(page, site):
    page.ask("Hello")
    site.is_down = True
    page.fire("focus")
    page.delete("Hello")
    expect(page.alert).to_contain_text(["The chat was not deleted.", "could not be reached"])

    site.is_down = False
    page.fire("online")
    page.expect_answers("Hello")

    site.is_down = True
    page.send("Again")
    page.expect_unsent("Again", "may not have been sent. The server could not be reached.")
    site.is_down = False
    page.fire("online")
    expect(page.alert).to_have_text("Your message was not sent.")
