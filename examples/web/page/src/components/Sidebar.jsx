import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { chatList } from "../chatList.js";
import { chatHref } from "../location.js";
import { useStore } from "../store.js";
import { IconButton } from "./Icon.jsx";
import { Problem } from "./Notices.jsx";

/** The list of chats. On a phone it is a popover, so the browser handles Escape and focus. */
export function Sidebar({ name, chats, openId, onOpen, onDeleted }) {
  const { next, problem } = useStore(chatList);
  const nav = useRef(null);

  function open(event, id) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the user wants a new tab
    event.preventDefault();
    nav.current.hidePopover();
    onOpen(id);
  }

  async function remove(chat, position) {
    if (!confirm(`Delete “${chat.title}”? This cannot be undone.`)) return;
    if (!(await chatList.delete(chat.id))) return;
    flushSync(() => onDeleted(chat.id));
    // The button that had the focus is gone. A new chat's box takes it, or else the next in line.
    const links = [...nav.current.querySelectorAll("a")];
    if (chat.id === openId) nav.current.hidePopover();
    else (links[position] ?? links.at(-1) ?? nav.current).focus();
  }

  return (
    <nav id="sidebar" ref={nav} popover="auto" tabIndex={-1} aria-label="Chats">
      <div className="brand">
        {name}
        <IconButton icon="close" label="Hide chats" className="narrow" popoverTarget="sidebar" />
      </div>
      {problem && <Problem {...problem} />}
      {chats.length === 0 && <p className="note">Your chats will be listed here.</p>}
      <ul>
        {chats.map((chat, position) => (
          <Row
            key={chat.id}
            chat={chat}
            isOpen={chat.id === openId}
            onOpen={(event) => open(event, chat.id)}
            onDelete={() => remove(chat, position)}
          />
        ))}
      </ul>
      {next && <button onClick={chatList.showOlder}>Show older chats</button>}
    </nav>
  );
}

function Row({ chat, isOpen, onOpen, onDelete }) {
  const [isRenaming, setRenaming] = useState(false);
  const link = useRef(null);

  function close() {
    flushSync(() => setRenaming(false));
    link.current?.focus();
  }

  async function rename(event) {
    event.preventDefault();
    const title = new FormData(event.target).get("title").trim();
    if (!title || title === chat.title || (await chatList.rename(chat.id, title))) close();
  }

  function closeOnEscape(event) {
    if (event.key !== "Escape") return;
    event.preventDefault(); // or the popover would close too
    close();
  }

  if (isRenaming) {
    return (
      <li>
        <form onSubmit={rename} onKeyDown={closeOnEscape}>
          <input
            name="title"
            aria-label="Title"
            defaultValue={chat.title}
            maxLength={200}
            autoComplete="off"
            dir="auto"
            autoFocus
            onFocus={(event) => event.target.select()}
          />
          <IconButton icon="check" label="Save the title" type="submit" />
          <IconButton icon="close" label="Keep the old title" onClick={close} />
        </form>
      </li>
    );
  }
  return (
    <li>
      <a ref={link} href={chatHref(chat.id)} aria-current={isOpen || undefined} onClick={onOpen}>
        <span dir="auto">{chat.title}</span>
        <small>
          {chat.hasFailed ? "Not sent" : chat.hasDraft ? "Draft" : when(chat.updatedAt)}
        </small>
      </a>
      {chat.updatedAt && (
        <IconButton
          icon="pencil"
          label={`Rename ${chat.title}`}
          onClick={() => setRenaming(true)}
        />
      )}
      <IconButton icon="trash" label={`Delete ${chat.title}`} onClick={onDelete} />
    </li>
  );
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

function when(timestamp) {
  const date = new Date(timestamp);
  return (date.toDateString() === new Date().toDateString() ? TIME : DAY).format(date);
}
