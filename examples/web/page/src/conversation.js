// One chat. The server's history is the truth, and the page never edits its copy of it. Whatever
// happens, be it an answer, a failure, a poll or a return to the tab, the page calls `refresh`,
// which loads the history and does what that leaves to do.
//
// The page shows three lists, matched by id: the history, the turn in `useChat`, and the outbox.

import { Chat } from "@ai-sdk/react";
import { chatTransport, loadMessages, rateAnswer, stopTurn, toFileParts } from "./api.js";
import { chatList } from "./chatList.js";
import { Store } from "./store.js";
import { isLost, unsent } from "./unsent.js";

const CUT = "The connection was lost before the answer was complete.";
const STOPPED = { reason: "You stopped it." };

const conversations = new Map();

export function conversationOf(id) {
  if (!conversations.has(id)) conversations.set(id, new Conversation(id));
  return conversations.get(id);
}

class Conversation extends Store {
  state = {
    history: null, // until it is first loaded
    activeAt: 0, // when this page last saw a message come or go
    isStreaming: false,
    problem: null, // a `{ text, retry }`, which the next good load clears
  };

  constructor(id) {
    super();
    this.id = id;
    const transport = chatTransport((messageId) => {
      unsent.confirm(id, [messageId]);
      chatList.announce();
      this.refresh();
    });
    this.turn = new Chat({ id, transport });
  }

  /** Load the history. Then follow the turn that is running, or else post what is in the outbox. */
  async refresh({ followedId } = {}) {
    if (!(await this.#load()) || this.state.isStreaming) return;
    const last = this.state.history.at(-1);
    if (last?.role !== "user") {
      this.turn.messages = [];
      this.#postNext();
    } else if (last.id !== followedId) {
      this.#follow(last);
    } else if (this.turn.lastMessage?.metadata?.outcome !== "completed") {
      this.#report(CUT, this.retry); // to follow it again at once could loop for ever
    }
  }

  send = () => {
    const isFirstInLine = unsent.in(this.id).outbox.length === 0;
    unsent.submit(this.id);
    if (isFirstInLine) this.#postNext();
    else this.retry();
  };

  retry = () => {
    this.set({ problem: null });
    unsent.hold(this.id, null);
    this.refresh();
  };

  /** Ask again for an answer that failed. That is billed, so first see if it is still the last. */
  regenerate = async () => {
    if (!(await this.#load()) || this.state.isStreaming) return;
    const { history } = this.state;
    if (history.at(-1)?.metadata?.outcome !== "failed") return this.refresh();
    this.turn.messages = [history.findLast(({ role }) => role === "user")];
    this.#stream(this.turn.regenerate);
  };

  /** The `stop` of `useChat` only hangs up, so the turn would go on and be billed. */
  stop = async () => {
    unsent.hold(this.id, STOPPED);
    const isCancelled = () => unsent.in(this.id).failure === STOPPED;
    if (isCancelled()) this.turn.stop();
    try {
      if (!(await stopTurn(this.id)).accepted) {
        await new Promise((resolve) => setTimeout(resolve, 1000));
        if (isCancelled()) await stopTurn(this.id); // the stop may have overtaken its message
      }
    } catch (error) {
      return this.#report(`The answer was not stopped. ${error.message}`, this.stop);
    }
    this.refresh();
  };

  rate = async (messageId, feedback) => {
    try {
      await rateAnswer(this.id, messageId, feedback);
    } catch (error) {
      const retry = () => this.rate(messageId, feedback);
      return this.#report(`Your feedback was not saved. ${error.message}`, retry);
    }
    chatList.announce();
    await this.refresh();
  };

  /** The chat was deleted. */
  forget() {
    unsent.discard(this.id);
    this.turn.stop();
    conversations.delete(this.id);
  }

  /** Whether the history was loaded, and no newer load has begun. */
  async #load() {
    const signal = this.beginLoad();
    const result = await loadMessages(this.id, signal).catch((error) => ({ error }));
    if (signal.aborted) return false;
    const { messages: history, error } = result;
    if (error) {
      if (!this.state.isStreaming) this.#hold(error);
      this.#report(error.message, this.retry);
      return false;
    }
    // The last message may still be on its way to the agent, and may yet be refused.
    const delivered = history.slice(0, -1).map(({ id }) => id);
    unsent.confirm(this.id, delivered);
    const { failure } = unsent.in(this.id);
    const isBackOnline = this.state.problem && failure?.isConnection;
    if (isBackOnline) unsent.hold(this.id, { ...failure, reason: "" });
    if (this.state.history && this.state.history.at(-1)?.id !== history.at(-1)?.id) {
      this.set({ activeAt: Date.now() });
      chatList.refresh();
    }
    this.set({ history, problem: null });
    return true;
  }

  #follow(question) {
    if (!this.turn.messages.some(({ id }) => id === question.id)) this.turn.messages = [question];
    this.#stream(this.turn.resumeStream, question.id);
  }

  #postNext() {
    const { outbox, failure } = unsent.in(this.id);
    if (outbox.length === 0 || failure || this.state.isStreaming) return;
    if (outbox[0].files.some(isLost)) return unsent.takeBack(this.id, { reason: "" });
    this.#stream(() => this.#post(outbox[0]));
  }

  async #post(message) {
    const { id, text, files } = message;
    const isWaiting = () => unsent.in(this.id).outbox.includes(message);
    try {
      const parts = [...(await toFileParts(files)), { type: "text", text }];
      if (!isWaiting() || unsent.in(this.id).failure) return; // deleted or stopped meanwhile
      await this.turn.sendMessage({ id, parts });
      if (isWaiting()) throw this.turn.error ?? new Error(STOPPED.reason);
    } catch (error) {
      this.turn.messages = this.turn.messages.filter((other) => other.id !== id);
      // The same message would be refused again, so it goes back to where it can be changed.
      if ([400, 413].includes(error.status)) unsent.takeBack(this.id, { reason: error.message });
      else this.#hold(error);
    }
  }

  /** Read one stream. However it ends, the history says what became of the turn. */
  async #stream(read, followedId) {
    this.set({ isStreaming: true, activeAt: Date.now(), problem: null });
    await read();
    this.set({ isStreaming: false });
    this.refresh({ followedId });
  }

  #hold({ message, status }) {
    if (unsent.in(this.id).failure) return;
    // A 409 is about a turn in another tab. The page shows that turn, which says more.
    unsent.hold(this.id, { reason: status === 409 ? "" : message, isConnection: !status });
  }

  #report(text, retry) {
    this.set({ problem: { text, retry } });
  }
}
