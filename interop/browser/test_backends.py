"""The page, and so the real `useChat`, on each backend, with two workers."""

import pytest
from playwright.sync_api import expect

from interop.browser.servers import COMMANDS
from tests.web.visitor import sent, wait_until


@pytest.fixture(scope="module", params=COMMANDS)
def backend(request):
    return request.param


def scores(nexus):
    """The scores that the example's `on_feedback` has recorded for the newest chat."""
    chat_id = list(nexus.chats)[-1]
    return [score for score in sent(nexus, "/scores") if score.json["scorableId"] == chat_id]


def newest_chat(nexus):
    return list(nexus.chats.values())[-1]


def test_a_persons_replies_appear_once_and_in_order_and_outlive_a_restart(
    page, nexus, inbox, workers
):
    page.ask("Hello")
    chat_id = list(nexus.chats)[-1]
    inbox.update_statuses(chat_id, response_handling="MANUAL")
    page.send("Anyone?")
    expect(page.person_notice).to_be_visible()
    page.expect_answers("Hello")

    inbox.add_comment(chat_id, content="An internal note")
    inbox.send_agent_message(chat_id, content="Sam here.")
    inbox.send_agent_message(chat_id, content="How can I help?")
    page.poll_until(page.replies, ["Sam here.", "How can I help?"])
    with page.tab.expect_response(lambda response: response.request.method == "POST"):
        page.send("A refund")
    page.expect_idle()
    inbox.send_agent_message(chat_id, content="Done.")
    conversation = [
        "Hello",
        "Hello",
        "Anyone?",
        "Sam here.",
        "How can I help?",
        "A refund",
        "Done.",
    ]
    page.poll_until(page.texts, conversation)

    workers.restart()
    page.tab.reload()
    expect(page.texts).to_have_text(conversation)
    expect(page.replies).to_have_count(3)
    expect(page.person_notice).to_be_visible()

    inbox.update_statuses(chat_id, response_handling="AUTO")
    page.ask("Thanks")
    expect(page.texts).to_have_text([*conversation, "Thanks", "Thanks"])
    expect(page.person_notice).to_be_hidden()


def test_a_title_and_a_comment_are_kept_as_text(page, nexus):
    markup = '<img src=x onerror="throw 1"> **bold**'
    page.ask("Hello")
    page.button("Rename Hello").click()
    page.tab.keyboard.type(f"{markup}\n")
    expect(page.tab.get_by_role("link", name=markup)).to_be_focused()
    with page.tab.expect_response("**/feedback"):
        page.button("Bad answer").click()
    page.tab.get_by_label("What was wrong?").fill(markup)
    with page.tab.expect_response("**/feedback"):
        page.tab.keyboard.press("Enter")

    page.tab.reload()
    expect(page.chats).to_have_text([markup])
    expect(page.tab.get_by_role("heading")).to_have_text(markup)
    expect(page.tab.locator("q")).to_have_text(markup)
    expect(page.button("Bad answer")).to_have_attribute("aria-pressed", "true")
    expect(page.tab.locator("img")).to_have_count(0)
    wait_until(lambda: any(score.json["reasoning"] == markup for score in scores(nexus)))


def test_a_closed_tab_finds_its_chat_in_mid_answer(page, open_page, site, nexus):
    page.ask("Earlier")
    nexus.reply("One two three four", hold_after=4)
    page.send("Count")
    expect(page.answers).to_have_text(["Earlier", "One two"])
    url = page.tab.url
    page.tab.close()

    page = open_page(site.url, like=page)
    assert page.tab.url == url
    expect(page.answers).to_have_text(["Earlier", "One two"])
    expect(page.button("Stop")).to_be_visible()
    nexus.release()
    page.expect_answers("Earlier", "One two three four")
    expect(page.questions).to_have_text(["Earlier", "Count"])
    expect(page.chats).to_have_text(["Earlier"])
    assert newest_chat(nexus) == ["Earlier", "Count"]


def test_a_refused_file_can_be_removed_and_the_rest_sent(page, nexus):
    content = bytes(range(256)) * 4_000
    page.attach("résumé.pdf", content)
    page.attach("setup.exe")
    page.send("Read this")

    page.expect_in_box("Read this", "setup.exe was refused")
    expect(page.picked_files).to_have_text(["résumé.pdf", "setup.exe"])
    page.button("Remove setup.exe").click()
    expect(page.alert).to_have_count(0)
    page.button("Send").click()
    page.expect_answers("Read this")
    expect(page.picked_files).to_have_count(0)
    [file_id] = sent(nexus, "/chat")[-1].json["knowledgeIds"]
    file = nexus.attachments[file_id]
    assert (file.name, file.content == content) == ("résumé.pdf", True)

    page.tab.reload()
    expect(page.tab.locator("article.user .file")).to_have_text(["résumé.pdf"])


def test_stop_ends_the_turn_and_marks_the_answer(page, nexus):
    nexus.reply("One two three four", hold_after=4)
    page.send("Count")
    expect(page.answers).to_have_text(["One two"])

    page.button("Stop").click()
    page.expect_answers("One two", marks=["Stopped"])
    expect(page.box).to_be_focused()
    nexus.release()  # a turn that had only lost its reader would now go on
    page.tab.reload()
    page.expect_answers("One two", marks=["Stopped"])
