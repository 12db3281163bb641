import { generateId } from "ai";
import { useEffect } from "react";
import { chatList, onDoubt } from "../chatList.js";
import { conversationOf } from "../conversation.js";
import { useChatId } from "../location.js";
import { useStore } from "../store.js";
import { unsent } from "../unsent.js";
import { Conversation } from "./Conversation.jsx";
import { IconButton } from "./Icon.jsx";
import { Loading, Problem } from "./Notices.jsx";
import { Sidebar } from "./Sidebar.jsx";

const NAME = "Nexus chat";

export function App() {
  const [id, open] = useChatId();
  const list = useStore(chatList);
  const chats = withUnsent(list.chats ?? [], useStore(unsent).chats, id);
  const { title, updatedAt } = chats.find((chat) => chat.id === id) ?? {};
  const failed = chats.find((chat) => chat.hasFailed);

  useEffect(() => {
    chatList.refresh();
    return onDoubt(chatList.refresh);
  }, []);

  // A URL that names no chat leads to the newest one.
  useEffect(() => {
    if (!id && list.chats) open(list.chats[0]?.id ?? generateId(), { replace: true });
  }, [id, list.chats, open]);

  useEffect(() => {
    document.title = title ? `${title} · ${NAME}` : NAME;
  }, [title]);

  function onDeleted(deletedId) {
    conversationOf(deletedId).forget();
    if (deletedId === id) open(generateId(), { replace: true });
  }

  // The first response gives an anonymous visitor their cookie, so no other request may race it.
  if (!list.chats || !id) return <Loading problem={list.problem} />;

  return (
    <>
      <Sidebar name={NAME} chats={chats} openId={id} onOpen={open} onDeleted={onDeleted} />
      <main>
        <header>
          <IconButton icon="menu" label="Show chats" className="narrow" popoverTarget="sidebar" />
          <h1 dir="auto">{title ?? NAME}</h1>
          <button className="outlined" onClick={() => open(generateId())}>
            New chat
          </button>
        </header>
        {failed && (
          <Problem text={`A message in “${failed.title}” was not sent.`}>
            <button onClick={() => open(failed.id)}>Open</button>
          </Problem>
        )}
        <Conversation key={id} conversation={conversationOf(id)} updatedAt={updatedAt} />
      </main>
    </>
  );
}

/** The server's chats, and the new ones that were left with something unsent. */
function withUnsent(listed, unsentByChat, openId) {
  const left = new Map([...unsentByChat].filter(([id]) => id !== openId));
  const unlisted = [...left]
    .filter(([id]) => !listed.some((chat) => chat.id === id))
    .map(([id, { draft, outbox }]) => ({ id, title: (outbox[0] ?? draft).text.slice(0, 80) }));
  return [...unlisted, ...listed].map((chat) => ({
    ...chat,
    title: chat.title.trim() || "Untitled chat",
    hasDraft: left.has(chat.id),
    hasFailed: !!left.get(chat.id)?.failure,
  }));
}
