"""The page's list of chats, its Markdown and its layout. These are the same on every backend."""

import contextlib
import json

from playwright.sync_api import expect

from interop.browser.chat_page import PHONE
from tests.web.visitor import Visitor, message

LONG_ANSWER = "\n\n".join(f"Line {number}" for number in range(60))


def test_new_chat_loses_no_chat_answer_or_draft(page, nexus):
    nexus.reply("One two three", hold_after=3)
    page.send("Count")
    expect(page.answers).to_have_text(["One"])
    page.new_chat()
    page.box.fill("Half a thought")
    page.button("New chat").click()
    page.ask("Other")
    expect(page.chats).to_have_text(["Half a thought", "Other", "Count"])

    nexus.release()
    page.chats.get_by_text("Count").click()
    page.expect_answers("One two three")
    page.tab.go_back()
    page.expect_answers("Other")
    page.tab.reload()
    page.chats.get_by_text("Half a thought").click()
    expect(page.box).to_have_value("Half a thought")


def test_leaving_a_chat_does_not_cancel_its_message(page):
    post = page.hold_next_post()
    page.send("Count")
    page.new_chat()
    with page.tab.expect_response(lambda response: response.request.method == "POST"):
        post().continue_()

    page.chats.click()
    page.expect_answers("Count")


def test_a_double_click_on_send_gives_one_whole_answer(page, nexus):
    before = len(nexus.chats)
    page.box.fill("Only once")
    page.button("Send").dblclick(delay=60)

    page.expect_answers("Only once")
    expect(page.box).to_be_focused()
    assert list(nexus.chats.values())[before:] == [["Only once"]]


def test_a_delete_asks_first_and_leaves_the_focus_somewhere(page):
    for title in ["Keep", "Other", "Open"]:
        page.new_chat()
        page.ask(title)

    page.tab.once("dialog", lambda dialog: dialog.dismiss())
    page.button("Delete Keep").click()
    page.delete("Other")
    expect(page.tab.get_by_role("link", name="Keep")).to_be_focused()
    page.delete("Open")
    expect(page.chats).to_have_text(["Keep"])
    page.expect_answers()
    expect(page.box).to_be_focused()


def test_a_tool_at_work_has_a_line(page, nexus):
    call = {"toolCallId": "t1"}
    nexus.reply(
        [
            {"type": "start"},
            {"type": "tool-input-available", **call, "toolName": "find_order", "input": {}},
            {"type": "tool-output-available", **call, "output": "found"},
            {"type": "finish"},
        ],
        hold_after=2,
    )
    page.send("Where is my order?")
    expect(page.tab.locator("article.assistant")).to_have_text("Using find order…")

    nexus.release()
    expect(page.tab.locator("article.assistant")).to_have_text("Used find order")


def test_older_chats_are_listed_on_request(page, site):
    with contextlib.closing(Visitor(site.url)) as visitor:
        for cookie in page.tab.context.cookies():
            visitor.cookies.set(cookie["name"], cookie["value"])
        for number in range(51):
            visitor.ask(str(number), chat=f"c{number}")
    page.tab.reload()

    expect(page.chats).to_have_count(50)
    page.button("Show older chats").click()
    expect(page.chats).to_have_text([str(number) for number in reversed(range(51))])
    expect(page.button("Show older chats")).to_have_count(0)


def test_a_stranger_with_the_url_sees_nothing(page, open_page):
    page.ask("Top secret")

    stranger = open_page(page.tab.url)
    stranger.expect_answers()
    expect(stranger.questions).to_have_count(0)
    expect(stranger.chats).to_have_count(0)


def test_a_page_of_another_origin_cannot_send(open_page, site, nexus):
    tab = open_page(site.url.replace("127.0.0.1", "localhost")).tab
    before = len(nexus.chats)
    body = json.dumps({"id": "c", "messages": [message("Hi")]})
    post = "([url, body]) => { fetch(url, { method: 'POST', mode: 'no-cors', body }) }"

    with tab.expect_response(f"{site.url}/api/chat") as response:
        tab.evaluate(post, [f"{site.url}/api/chat", body])
    assert response.value.status == 403
    assert len(nexus.chats) == before


def test_markdown_is_rendered_in_an_answer_but_not_in_a_question(page):
    page.send("**bold** `code`\n\n- item\n\n| a |\n|---|\n| cell |")

    for tag, text in {"strong": "bold", "code": "code", "li": "item", "td": "cell"}.items():
        expect(page.answers.locator(tag)).to_have_text(text)
    expect(page.questions.locator("*")).to_have_count(0)


def test_html_links_and_images_in_an_answer_are_harmless(page, site):
    html = '<b>bold</b> <img src=x onerror="throw 1"> <script>throw 2</script>'
    requested = []
    page.tab.on("request", lambda request: requested.append(request.url))
    page.send(
        f"{html}\n\n[script](javascript:throw(3)) [data](data:text/html,x) [local](/logout) "
        f"[web]({site.url}/web) ![chart]({site.url}/leak)"
    )

    page.expect_answers(f"{html} script data local web Image: chart")
    expect(page.answers.locator(":not(p)")).to_have_text(["web", "Image: chart"])
    for link in page.answers.get_by_role("link").all():
        expect(link).to_have_attribute("target", "_blank")
        expect(link).to_have_attribute("rel", "noopener noreferrer nofollow")
    assert [url for url in requested if "/api/chat" not in url] == []


def test_markdown_that_is_nested_too_deeply_is_shown_as_text(page):
    page.ask(">" * 5_000 + "deep")


def test_the_keyboard_is_enough(page):
    expect(page.box).to_be_focused()
    page.tab.keyboard.press("Enter")  # an empty box sends nothing
    page.tab.keyboard.type("One")
    page.tab.keyboard.press("Shift+Enter")
    page.tab.keyboard.type("two")
    page.tab.keyboard.press("Enter")

    page.expect_answers("One two")
    assert page.questions.all_inner_texts() == ["One\ntwo"]
    expect(page.box).to_be_focused()


def test_the_page_follows_an_answer_unless_the_reader_scrolled_up(page, nexus):
    nexus.reply(LONG_ANSWER, hold_after=102)
    page.send("First")
    expect(page.tab.get_by_text("Line 49")).to_be_in_viewport()

    page.questions.scroll_into_view_if_needed()
    nexus.release()
    page.expect_answers(LONG_ANSWER)
    expect(page.questions).to_be_in_viewport()

    page.ask("Second")
    expect(page.answers.last).to_be_in_viewport()
    page.tab.reload()
    expect(page.answers.last).to_be_in_viewport()


def test_the_page_fits_a_phone(open_page, site, nexus):
    page, word = open_page(site.url, **PHONE), "long" * 50
    nexus.reply(f"{word}\n\n```\n{word}\n```\n\n| {word} |\n|---|\n| cell |")
    page.attach(f"{word}.pdf")
    page.send(word)
    expect(page.answers.locator("td")).to_be_visible()
    page.attach(f"{word}.exe")
    page.send(f"{word}!")
    page.expect_in_box(f"{word}!", "was refused")

    for name in ["Send", "New chat", f"Remove {word}.exe"]:
        expect(page.button(name)).to_be_in_viewport(ratio=1)
    for selector in ["html", ".scroller"]:
        assert page.tab.locator(selector).evaluate("element => element.scrollWidth") <= 320

    expect(page.chats).to_be_hidden()
    page.button("Bad answer").tap()
    expect(page.button("Save the comment")).to_be_visible()
    page.button("Show chats").tap()
    for button in page.tab.get_by_role("button").all():
        size = button.bounding_box()
        assert min(size["width"], size["height"]) >= 44, button.get_attribute("aria-label")
    page.button("Hide chats").tap()

    page.button(f"Remove {word}.exe").tap()
    page.box.clear()
    page.button("New chat").tap()
    page.button("Show chats").tap()
    expect(page.chats).to_be_visible()
    page.chats.tap()
    expect(page.chats).to_be_hidden()
    expect(page.questions).to_have_text([word])
