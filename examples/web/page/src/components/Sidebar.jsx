import { useRef } from "react";
import { useAllUnsent } from "../drafts.js";
import { chatHref } from "../location.js";
import { IconButton } from "./Icon.jsx";
import { Problem } from "./Notices.jsx";

/** The list of chats. On a phone it is a popover, so the browser handles Escape and focus. */
export function Sidebar({ name, list, openId, onOpen, onDelete, children }) {
  const ref = useRef(null);
  const unsent = useAllUnsent();

  // A new chat that was left with something unsent is not on the server, but must be found again.
  const unlisted = Array.from(unsent)
    .filter(([id]) => id !== openId && !list.chats.some((chat) => chat.id === id))
    .map(([id, { draft, sending }]) => ({ id, title: (sending ?? draft).text.slice(0, 80) }));
  const chats = [...unlisted, ...list.chats].map((chat) => ({
    ...chat,
    title: chat.title.trim() || "Untitled chat",
  }));

  function follow(event, id) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the user wants a new tab
    event.preventDefault();
    ref.current.hidePopover();
    onOpen(id);
  }

  return (
    <nav id="sidebar" ref={ref} popover="auto" aria-label="Chats">
      <div className="brand">
        {name}
        <IconButton icon="close" label="Hide chats" className="narrow" popoverTarget="sidebar" />
      </div>
      {children}
      {list.error && <Problem text="The list could not be updated." onRetry={list.refresh} />}
      {chats.length === 0 && <p className="note">Your chats will be listed here.</p>}
      <ul>
        {chats.map((chat) => (
          <li key={chat.id}>
            <a
              href={chatHref(chat.id)}
              aria-current={chat.id === openId ? "page" : undefined}
              onClick={(event) => follow(event, chat.id)}
            >
              <span dir="auto">{chat.title}</span>
              <small>
                {chat.id !== openId && unsent.has(chat.id) ? "Draft" : when(chat.updatedAt)}
              </small>
            </a>
            <IconButton
              icon="trash"
              label={`Delete ${chat.title}`}
              onClick={() => onDelete(chat)}
            />
          </li>
        ))}
      </ul>
      {list.next && <button onClick={list.showOlder}>Show older chats</button>}
    </nav>
  );
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function when(timestamp) {
  const date = new Date(timestamp);
  return (date.toDateString() === new Date().toDateString() ? TIME : DAY).format(date);
}
