"""The page, and so the real `useChat`, on each backend, with two workers."""

import pytest
from playwright.sync_api import expect

from interop.browser.servers import COMMANDS
from tests.web.visitor import sent


@pytest.fixture(scope="module", params=COMMANDS)
def backend(request):
    return request.param


def newest_chat(nexus):
    return list(nexus.chats.values())[-1]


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
