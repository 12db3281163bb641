// What the user has written and the server does not have yet, by chat:
//
//   draft     The `{ text, files }` in the box.
//   outbox    The `{ id, text, files }` of each message that was sent and has not arrived for sure.
//             A message never changes here, so the backend knows a retry and starts no second turn.
//   failure   The `{ reason }` why the outbox is waiting for the user, or why a message is back in
//             the box.
//
// A reload keeps the text, and of each file its name. It is all kept in the tab and not in
// `localStorage`, where the next person to sign in would find it.

import { generateId } from "ai";
import { Store } from "./store.js";

const STORAGE_KEY = "chat-unsent";
const BLANK = { text: "", files: [] };
const NOTHING = { draft: BLANK, outbox: [], failure: null };

/** Whether a reload has left only this file's name. */
export const isLost = (file) => !(file instanceof File);

class Unsent extends Store {
  state = { chats: restore() };

  in(chatId) {
    return this.state.chats.get(chatId) ?? NOTHING;
  }

  edit(chatId, changes) {
    const { draft, outbox, failure } = this.in(chatId);
    this.#update(chatId, { draft: { ...draft, ...changes }, failure: outbox[0] && failure });
  }

  /** Move the draft to the outbox. */
  submit(chatId) {
    const { draft, outbox } = this.in(chatId);
    const message = { ...draft, id: generateId() };
    this.#update(chatId, { draft: BLANK, outbox: [...outbox, message], failure: null });
  }

  /** The server has these messages. */
  confirm(chatId, ids) {
    const { outbox } = this.in(chatId);
    const left = outbox.filter((message) => !ids.includes(message.id));
    if (left.length < outbox.length) this.#update(chatId, { outbox: left, failure: null });
  }

  /** Hold the outbox back. With `null`, let it go again. */
  hold(chatId, failure) {
    if (this.in(chatId).outbox.length > 0) this.#update(chatId, { failure });
  }

  /** Put the outbox back in the box, before anything that was typed since. */
  takeBack(chatId, failure = null) {
    const all = [...this.in(chatId).outbox, this.in(chatId).draft];
    const texts = all.map((message) => message.text).filter(Boolean);
    const draft = { text: texts.join("\n\n"), files: all.flatMap((message) => message.files) };
    this.#update(chatId, { draft, outbox: [], failure });
  }

  discard(chatId) {
    this.#update(chatId, NOTHING);
  }

  #update(chatId, changes) {
    const { draft, outbox, failure } = { ...this.in(chatId), ...changes };
    const chats = new Map(this.state.chats).set(chatId, { draft, outbox, failure });
    if (!draft.text && draft.files.length + outbox.length === 0) chats.delete(chatId);
    this.set({ chats });
    save(chats);
  }
}

export const unsent = new Unsent();

// Closing the tab would lose it all, so the browser asks first.
addEventListener("beforeunload", (event) => unsent.state.chats.size > 0 && event.preventDefault());

// A browser's storage may be blocked or full. The page then works, but a reload forgets the drafts.

function save(chats) {
  function keep(key, value) {
    if (value instanceof File) return { name: value.name };
    // A reload itself breaks the connection. The next page tries such a message again.
    return key === "failure" && value?.isConnection ? null : value;
  }
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...chats], keep));
  } catch {}
}

function restore() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY)));
  } catch {
    return new Map();
  }
}
