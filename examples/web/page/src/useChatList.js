import { useCallback, useEffect, useRef, useState } from "react";
import { listChats } from "./api.js";

/** The user's chats, newest first. `chats` is `null` until the first response. */
export function useChatList() {
  const [list, setList] = useState({ chats: null, next: null, error: null });
  const [pages, setPages] = useState(1);
  const newestRequest = useRef(null);

  const refresh = useCallback(async () => {
    const request = (newestRequest.current = loadPages(pages));
    const changes = await request.catch((error) => ({ error }));
    if (request === newestRequest.current) setList((old) => ({ ...old, error: null, ...changes }));
  }, [pages]);

  useEffect(() => {
    refresh();
  }, [refresh]);

  return { ...list, refresh, showOlder: () => setPages(pages + 1) };
}

async function loadPages(count) {
  let { chats, next } = await listChats();
  for (let loaded = 1; loaded < count && next; loaded++) {
    const page = await listChats(next);
    chats = [...chats, ...page.chats];
    next = page.next;
  }
  return { chats, next };
}
