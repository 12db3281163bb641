// The user's chats, newest first. Like a history, the list is loaded again and never edited.

import { deleteChat, listChats, renameChat } from "./api.js";
import { Store } from "./store.js";

const otherTabs = new BroadcastChannel("chats");

/** Call `listener` whenever the server may know more than the page. Returns how to stop that. */
export function onDoubt(listener) {
  const subscription = new AbortController();
  const listen = (target, name) =>
    target.addEventListener(name, () => document.hidden || listener(), subscription);
  for (const name of ["focus", "visibilitychange", "online"]) listen(window, name);
  listen(otherTabs, "message");
  return () => subscription.abort();
}

class ChatList extends Store {
  state = {
    chats: null, // until the first response
    next: null,
    problem: null, // a `{ text, retry }`, which the next good load clears
  };
  #pages = 1;

  refresh = async () => {
    const signal = this.beginLoad();
    const changes = await loadPages(this.#pages, signal).catch((error) => ({
      problem: { text: `Your chats could not be loaded. ${error.message}`, retry: this.refresh },
    }));
    if (!signal.aborted) this.set({ problem: null, ...changes });
  };

  /** This tab has changed something on the server. */
  announce() {
    otherTabs.postMessage(null);
    return this.refresh();
  }

  showOlder = () => {
    this.#pages += 1;
    this.refresh();
  };

  rename(id, title) {
    const isDone = (chat) => chat?.title === title;
    return this.#change(id, renameChat(id, title), isDone, "The chat was not renamed.");
  }

  delete(id) {
    return this.#change(id, deleteChat(id), (chat) => !chat, "The chat was not deleted.");
  }

  /** Whether a change was made. If its request fails, only the response may have been lost. */
  async #change(id, request, isDone, failure) {
    const error = await request.catch((error) => error);
    await this.announce();
    if (!error || isDone(this.state.chats.find((chat) => chat.id === id))) return true;
    this.set({ problem: { text: `${failure} ${error.message}` } });
    return false;
  }
}

export const chatList = new ChatList();

async function loadPages(count, signal) {
  let { chats, next } = await listChats(null, signal);
  for (let loaded = 1; loaded < count && next; loaded++) {
    const page = await listChats(next, signal);
    chats = [...chats, ...page.chats];
    next = page.next;
  }
  return { chats, next };
}
