import { generateId } from "ai";
import { useEffect, useState } from "react";
import { deleteChat } from "../api.js";
import { discardUnsent } from "../drafts.js";
import { useChatId } from "../location.js";
import { useChatList } from "../useChatList.js";
import { Conversation } from "./Conversation.jsx";
import { IconButton } from "./Icon.jsx";
import { Loading, Problem } from "./Notices.jsx";
import { Sidebar } from "./Sidebar.jsx";

const NAME = "Nexus chat";

export function App() {
  const [id, open] = useChatId();
  const list = useChatList();
  const [deleteError, setDeleteError] = useState(null);
  const title = list.chats?.find((chat) => chat.id === id)?.title;

  // A URL that names no chat leads to the newest one.
  useEffect(() => {
    if (!id && list.chats) open(list.chats[0]?.id ?? generateId(), { replace: true });
  }, [id, list.chats, open]);

  useEffect(() => {
    document.title = title ? `${title} · ${NAME}` : NAME;
  }, [title]);

  async function remove(chat) {
    if (!confirm(`Delete “${chat.title}”? This cannot be undone.`)) return;
    setDeleteError(null);
    try {
      await deleteChat(chat.id);
    } catch (error) {
      return setDeleteError(error);
    }
    if (chat.id === id) open(generateId(), { replace: true });
    discardUnsent(chat.id);
    list.refresh();
  }

  // The first response gives an anonymous visitor their cookie, so no other request may race it.
  if (!list.chats || !id) return <Loading error={list.error} onRetry={list.refresh} />;

  return (
    <>
      <Sidebar name={NAME} list={list} openId={id} onOpen={open} onDelete={remove}>
        {deleteError && <Problem text={`The chat was not deleted. ${deleteError.message}`} />}
      </Sidebar>
      <main>
        <header>
          <IconButton icon="menu" label="Show chats" className="narrow" popoverTarget="sidebar" />
          <h1 dir="auto">{title || NAME}</h1>
          <button className="outlined" onClick={() => open(generateId())}>
            New chat
          </button>
        </header>
        <Conversation key={id} id={id} onChange={list.refresh} />
      </main>
    </>
  );
}
