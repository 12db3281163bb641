// What the user has written and the server does not have yet, by chat:
//
//   draft     The message in the box.
//   sending   The message that is on its way, until the server accepts or refuses it.
//
// A message is `{ id, text, files }`. Its id changes with each edit and at no other time, so the
// backend recognises a retry of a message that did arrive, and starts no second turn.
//
// Both outlive a switch to another chat. Their text also outlives a reload, but files do not.

import { generateId } from "ai";
import { useSyncExternalStore } from "react";

const STORAGE_KEY = "chat-drafts";
const BLANK = { id: "", text: "", files: [] };
const NOTHING = { draft: BLANK, sending: null };

const listeners = new Set();
let chats = restore();

// A reload cancels the page's requests, which looks like a failure to send. That is not saved, so
// the next page knows that the message was on its way. Further input means that the user stayed.
let isLeaving = false;
for (const name of ["beforeunload", "pagehide"]) addEventListener(name, () => (isLeaving = true));
for (const name of ["input", "click", "keydown"]) {
  addEventListener(name, () => (isLeaving = false), { capture: true });
}

export const unsentIn = (chatId) => chats.get(chatId) ?? NOTHING;
export const useUnsent = (chatId) => useSyncExternalStore(subscribe, () => unsentIn(chatId));
export const useAllUnsent = () => useSyncExternalStore(subscribe, () => chats);

export function editDraft(chatId, changes) {
  update(chatId, { draft: { ...unsentIn(chatId).draft, ...changes, id: generateId() } });
}

export function startSending(chatId) {
  update(chatId, { draft: BLANK, sending: unsentIn(chatId).draft });
}

export function finishSending(chatId) {
  update(chatId, { sending: null });
}

/** Put a message back in the box, before anything that was typed since. */
export function returnToDraft(chatId, { id, text, files }) {
  const typed = unsentIn(chatId).draft;
  update(chatId, { draft: { id, text, files }, sending: null });
  if (!isBlank(typed)) {
    editDraft(chatId, { text: `${text}\n\n${typed.text}`, files: [...files, ...typed.files] });
  }
}

export function discardUnsent(chatId) {
  update(chatId, NOTHING);
}

function isBlank({ text, files }) {
  return text === "" && files.length === 0;
}

function update(chatId, changes) {
  const unsent = { ...unsentIn(chatId), ...changes };
  chats = new Map(chats).set(chatId, unsent);
  if (isBlank(unsent.draft) && !unsent.sending) chats.delete(chatId);
  if (!isLeaving) save();
  listeners.forEach((listener) => listener());
}

function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

// A browser's storage may be blocked or full. The page then works, but a reload forgets the drafts.

function save() {
  const withoutFiles = (message) => ({
    ...message,
    files: [],
    lostFiles: message.lostFiles || message.files.length > 0,
  });
  const entries = Array.from(chats, ([chatId, { draft, sending }]) => [
    chatId,
    { draft: { ...draft, files: [] }, sending: sending && withoutFiles(sending) },
  ]);
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(entries));
  } catch {}
}

function restore() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY)));
  } catch {
    return new Map();
  }
}
