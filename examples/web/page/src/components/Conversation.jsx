import { useCallback, useEffect, useRef, useState } from "react";
import { loadMessages } from "../api.js";
import { useConversation } from "../useConversation.js";
import { useStop } from "../useStop.js";
import { Composer } from "./Composer.jsx";
import { MessageList } from "./MessageList.jsx";
import { Loading, Problem } from "./Notices.jsx";

/** One chat. `useChat` reads its first messages only once, so they are loaded before it starts. */
export function Conversation({ id, onChange }) {
  const [{ history, error }, setLoaded] = useState({});

  const load = useCallback(() => {
    setLoaded({});
    loadMessages(id).then(
      (history) => setLoaded({ history }),
      (error) => setLoaded({ error }),
    );
  }, [id]);
  useEffect(load, [load]);

  if (!history) return <Loading error={error} onRetry={load} />;
  return <LoadedConversation id={id} history={history} onChange={onChange} />;
}

function LoadedConversation({ id, history, onChange }) {
  const chat = useConversation(id, history, onChange);
  const stopper = useStop(id, chat.isBusy);
  const box = useRef(null);

  // Each of these buttons goes away or is disabled by its click, and would take the focus with it.
  const thenFocus = (action) => () => {
    action();
    box.current.focus();
  };

  return (
    <>
      <MessageList messages={chat.messages} sendingId={chat.sendingId} isBusy={chat.isBusy} />
      <div className="dock">
        {chat.problem && (
          <Problem text={chat.problem} onRetry={chat.canRetry ? thenFocus(chat.retry) : null} />
        )}
        {stopper.error && <Problem text={`The answer was not stopped. ${stopper.error.message}`} />}
        <Composer
          chatId={id}
          box={box}
          canSend={chat.canSend}
          isBusy={chat.isBusy}
          isStopping={stopper.isStopping}
          onSend={thenFocus(chat.send)}
          onStop={thenFocus(stopper.stop)}
        />
      </div>
    </>
  );
}
