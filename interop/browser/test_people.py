"""When the page polls for a person's replies, and its thumbs and titles."""

from playwright.sync_api import expect

# Counted in the page, where a poll has either begun or not by the time that the clock has moved.
COUNT_POLLS = """() => {
    const fetch = window.fetch;
    window.polls = 0;
    window.fetch = (url, options) => {
        if (url.endsWith("/messages")) window.polls += 1;
        return fetch(url, options);
    };
}"""


def reopen_with_a_paused_clock(page):
    """Afterwards, the chat was loaded just now, and time passes only when the test says so."""
    page.tab.clock.pause_at(page.tab.evaluate("Date.now()") / 1000 + 120)
    page.tab.reload()
    expect(page.box).to_be_focused()
    page.tab.evaluate(COUNT_POLLS)


def polls_after(page, seconds):
    page.tab.clock.fast_forward(round(seconds * 1000))
    return page.tab.evaluate("window.polls")


def test_a_person_who_joins_unasked_is_found_by_a_slow_poll(page, nexus, inbox):
    page.ask("Hello")
    inbox.send_agent_message(list(nexus.chats)[-1], content="Sam here.")

    page.poll_until(page.replies, ["Sam here."], every=30)
    expect(page.tab.get_by_role("article", name="Support team")).to_contain_text("Sam here.")
    expect(page.person_notice).to_be_visible()


def test_with_the_agent_it_polls_every_30_seconds_for_ten_minutes(page):
    page.ask("Hello")
    reopen_with_a_paused_clock(page)
    assert [polls_after(page, 29.9), polls_after(page, 0.1)] == [0, 1]

    reopen_with_a_paused_clock(page)
    assert polls_after(page, 6 * 60) == 0  # with the two pauses, that is over ten minutes


def test_with_a_person_it_polls_every_4_seconds_while_it_is_visible(page, nexus, inbox):
    page.ask("Hello")
    inbox.update_statuses(list(nexus.chats)[-1], response_handling="MANUAL")
    page.send("Anyone?")
    expect(page.person_notice).to_be_visible()
    reopen_with_a_paused_clock(page)
    assert [polls_after(page, 3.9), polls_after(page, 0.1)] == [0, 1]

    reopen_with_a_paused_clock(page)
    assert polls_after(page, 3600) == 1

    reopen_with_a_paused_clock(page)
    page.tab.evaluate("Object.defineProperty(document, 'hidden', { value: true, writable: true })")
    assert polls_after(page, 60) == 0
    page.tab.evaluate("document.hidden = false")
    page.fire("visibilitychange")
    assert polls_after(page, 0) == 1


def test_a_rating_can_be_changed_and_taken_back(page):
    page.ask("Hello")
    pressed = page.tab.get_by_role("button", pressed=True)

    for name in ["Good answer", "Bad answer"]:
        with page.tab.expect_response("**/feedback"):
            page.button(name).click()
        page.tab.reload()
        expect(pressed).to_have_accessible_name(name)
    with page.tab.expect_response("**/feedback"):
        page.button("Bad answer").click()
    page.tab.reload()
    expect(page.button("Bad answer")).to_have_attribute("aria-pressed", "false")
    expect(pressed).to_have_count(0)


def test_a_rating_that_is_not_saved_says_so(page):
    page.ask("Hello")
    reopen_with_a_paused_clock(page)
    page.tab.route("**/feedback", lambda route: route.abort(), times=1)

    page.button("Good answer").click()
    expect(page.alert).to_contain_text("Your feedback was not saved.")
    expect(page.button("Good answer")).to_have_attribute("aria-pressed", "false")
    page.button("Retry").click()
    expect(page.button("Good answer")).to_have_attribute("aria-pressed", "true")
    expect(page.alert).to_have_count(0)


def test_a_rename_can_be_called_off_and_a_failed_one_keeps_its_text(page, site):
    page.ask("Hello")
    title = page.tab.get_by_role("textbox", name="Title")
    page.button("Rename Hello").click()
    title.fill("Never mind")
    title.press("Escape")
    expect(page.chats).to_have_text(["Hello"])

    page.button("Rename Hello").click()
    title.fill("  Greetings ")
    site.is_down = True
    title.press("Enter")
    expect(page.alert).to_contain_text(["The chat was not renamed."])
    site.is_down = False
    page.button("Save the title").click()
    expect(page.chats).to_have_text(["Greetings"])
    expect(page.tab.get_by_text("not renamed")).to_have_count(0)
