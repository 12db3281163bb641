"""What the page does when the network, the backend or the agent fails."""

import pytest
from playwright.sync_api import expect


def test_with_the_backend_down_messages_wait_in_order_for_a_retry(page, site, nexus):
    page.attach("notes.txt")
    site.is_down = True
    page.send("Hello")
    page.expect_unsent("Hello", "may not have been sent. The server could not be reached.")
    expect(page.button("Edit")).to_have_count(0)
    page.send("Anyone?")
    expect(page.marks).to_have_text(["Not sent", "Not sent"])

    site.is_down = False
    page.button("Retry").click()
    page.expect_answers("Hello", "Anyone?")
    expect(page.box).to_be_focused()
    assert list(nexus.attachments.values())[-1].name == "notes.txt"


def test_an_error_page_is_not_shown_and_the_message_can_be_edited(page):
    post = page.hold_next_post()
    page.send("First")
    expect(page.marks).to_have_text(["Sending…"])
    page.box.fill("Second")

    post().fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")
    page.expect_unsent("First", "The server had a problem.")
    page.button("Edit").click()
    expect(page.box).to_have_value("First\n\nSecond")
    expect(page.questions).to_have_count(0)
    expect(page.alert).to_have_count(0)


def test_too_much_in_files_is_explained(page, tmp_path):
    (tmp_path / "film.mp4").write_bytes(bytes(26_000_000))
    page.tab.set_input_files("input[type=file]", tmp_path / "film.mp4")
    page.send("Watch this")
    page.expect_in_box("Watch this", "over the limit of 25 MB")

    page.button("Remove film.mp4").click()
    for number in range(11):
        page.attach(f"{number}.txt")
    page.button("Send").click()
    page.expect_in_box("Watch this", "Attach at most 10 files")  # from the example's `before_turn`


def test_a_cut_answer_goes_on_by_itself(page, site, nexus):
    nexus.reply("One two three four", hold_after=4)
    page.send("Count")
    expect(page.answers).to_have_text(["One two"])

    with page.tab.expect_response("**/stream"):
        site.cut()
    nexus.release()
    page.expect_answers("One two three four")


@pytest.mark.parametrize("recovery", ["retry", "online"])
def test_a_cut_answer_is_marked_while_the_backend_is_down(page, site, nexus, recovery):
    nexus.reply("One two three four", hold_after=4)
    page.send("Count")
    expect(page.answers).to_have_text(["One two"])

    site.is_down = True
    site.cut()
    expect(page.marks).to_have_text(["Incomplete"])
    nexus.release()
    site.is_down = False
    if recovery == "retry":
        page.tab.locator("main").get_by_role("button", name="Retry").click()
    else:
        page.fire("online")
    page.expect_answers("One two three four")
    assert list(nexus.chats.values())[-1] == ["Count"]


def test_a_stream_that_keeps_failing_is_not_asked_for_in_a_loop(page, nexus):
    nexus.reply("One two three", hold_after=3)
    page.send("Count")
    expect(page.answers).to_have_text(["One"])
    replays = []
    page.tab.route("**/stream", lambda route: (replays.append(route), route.abort()))

    page.tab.reload()
    expect(page.alert).to_have_text("The connection was lost before the answer was complete.")
    assert len(replays) == 1


def test_an_answer_that_the_backend_lost_is_fetched_and_not_billed_again(page, nexus):
    nexus.reply("One two three", drop_after=3)
    nexus.fail("GET /deployments/{id}/chat/stream", 400)
    page.send("Count")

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


def test_a_stop_before_the_first_word_is_marked_and_the_chat_goes_on(page, nexus):
    nexus.reply("One two", hold_after=1)
    with page.tab.expect_response(lambda response: response.request.method == "POST"):
        page.send("Never mind")
    page.button("Stop").click()
    page.expect_answers(marks=["Stopped"])

    page.send("Next")
    page.expect_answers("Next", marks=["Stopped"])


def test_a_stop_that_fails_says_so_and_can_be_repeated(page, nexus):
    nexus.reply("One two three", hold_after=3, stop_shape="error")
    page.send("Count")
    expect(page.answers).to_have_text(["One"])
    page.tab.reload()  # so that no load is under way, whose success would clear the notice
    expect(page.answers).to_have_text(["One"])

    page.tab.route("**/stop", lambda route: route.abort(), times=1)
    page.button("Stop").click()
    expect(page.alert).to_contain_text("The answer was not stopped.")
    page.button("Retry").click()
    page.expect_answers("One", marks=["Stopped"])


def test_a_turn_from_another_device_is_shown_when_it_blocks_a_message(page, open_page, nexus):
    phone = open_page(page.tab.url, like=page)
    nexus.reply("One two three", hold_after=3)
    phone.send("Count")
    expect(phone.answers).to_have_text(["One"])

    page.send("Me too")
    expect(page.marks).to_have_text(["Not sent"])
    expect(page.answers).to_have_text(["One"])
    page.button("Stop").click()
    expect(page.marks).to_have_text(["Stopped", "Not sent"])
    page.button("Retry").click()
    page.expect_answers("One", "Me too", marks=["Stopped"])
    phone.fire("focus")
    phone.expect_answers("One", "Me too", marks=["Stopped"])


def test_a_chat_that_cannot_be_loaded_does_not_look_empty(page, site):
    page.ask("Hello")
    page.new_chat()
    page.tab.reload()
    expect(page.box).to_be_visible()
    site.is_down = True
    page.chats.click()

    expect(page.alert).to_contain_text("could not be reached")
    expect(page.box).to_have_count(0)
    site.is_down = False
    page.button("Retry").click()
    page.expect_answers("Hello")
