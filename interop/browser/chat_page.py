"""The example's page, in the terms of somebody who uses it."""

import contextlib
import re

from playwright.sync_api import expect

from tests.web.visitor import wait_until

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}


class ChatPage:
    def __init__(self, tab):
        self.tab = tab
        self.box = tab.get_by_role("textbox", name="Message")
        self.alert = tab.get_by_role("alert")
        self.questions = tab.locator("article.user .text")
        self.answers = tab.locator("article.assistant .text")
        self.replies = tab.locator("article.human .text")
        self.texts = tab.locator("article .text")
        self.person_notice = tab.get_by_text("A person has this chat")
        self.marks = tab.locator("article .mark")
        self.picked_files = tab.get_by_role("list", name="Files").get_by_role("listitem")
        self.chats = tab.get_by_role("navigation", name="Chats").locator("a span")

    def button(self, name):
        return self.tab.get_by_role("button", name=name, exact=True)

    def attach(self, name, content=b"content"):
        file = {"name": name, "mimeType": "", "buffer": content}
        self.tab.set_input_files("input[type=file]", file)

    def send(self, text):
        self.box.fill(text)
        self.button("Send").click()

    def ask(self, text):
        """Send a message to the agent that echoes, and wait for the whole answer."""
        self.send(text)
        expect(self.answers.last).to_have_text(text)
        self.expect_idle()

    def new_chat(self):
        self.button("New chat").click()
        self.expect_answers()

    def delete(self, title):
        self.tab.once("dialog", lambda dialog: dialog.accept())
        self.button(f"Delete {title}").click()

    def fire(self, event):
        """Playwright keeps every tab focused and online, so a test sends such events itself."""
        self.tab.evaluate("name => dispatchEvent(new Event(name))", event)

    def poll_until(self, locator, texts, every=4):
        """Let the time between two polls pass, as often as the backend needs to ask Nexus."""

        def has_appeared():
            self.tab.clock.fast_forward(every * 1000)
            with contextlib.suppress(AssertionError):
                expect(locator).to_have_text(texts, timeout=1000)
                return True
            return False

        wait_until(has_appeared)

    def hold_next_post(self):
        """Keep the next message from the network. Returns a function that waits for its route."""
        held = []

        def hold(route):
            if route.request.method != "POST" or held:
                return route.fallback()
            return held.append(route)

        def route():
            wait_until(lambda: self.tab.title() and held)  # handlers run only in Playwright's calls
            return held[0]

        self.tab.route(re.compile(r"/api/chat$"), hold)
        return route

    def expect_idle(self):
        expect(self.tab.get_by_role("log")).to_have_attribute("aria-busy", "false")
        expect(self.tab.locator("article[data-status=live]")).to_have_count(0)

    def expect_answers(self, *texts, marks=()):
        """The page has come to rest with these answers, and shows no problem."""
        expect(self.answers).to_have_text(list(texts))
        self.expect_idle()
        expect(self.answers).to_have_text(list(texts))
        expect(self.marks).to_have_text(list(marks))
        expect(self.alert).to_have_count(0)

    def expect_unsent(self, text, reason):
        """The message is in the conversation, marked as not sent."""
        expect(self.alert).to_contain_text(reason)
        expect(self.tab.locator("article", has_text="Not sent").locator(".text")).to_have_text(text)
        expect(self.button("Retry")).to_be_visible()

    def expect_in_box(self, text, reason):
        """The message is back in the box, and not in the conversation."""
        expect(self.alert).to_contain_text(reason)
        expect(self.box).to_have_value(text)
        expect(self.questions.filter(has_text=text)).to_have_count(0)
