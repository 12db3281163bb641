// The open chat's id is in the URL, so a reload, a bookmark and the Back button all find the chat.

import { useCallback, useEffect, useState } from "react";

export const chatHref = (id) => `?${new URLSearchParams({ chat: id })}`;

const idInUrl = () => new URLSearchParams(location.search).get("chat");

/** The id in the URL, if there is one, and a function that opens another chat. */
export function useChatId() {
  const [id, setId] = useState(idInUrl);

  useEffect(() => {
    const update = () => setId(idInUrl());
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);

  const open = useCallback((next, { replace = next === idInUrl() } = {}) => {
    history[replace ? "replaceState" : "pushState"](null, "", chatHref(next));
    setId(next);
  }, []);

  return [id, open];
}
