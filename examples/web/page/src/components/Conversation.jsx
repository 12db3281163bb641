import { useRef } from "react";
import { isLost, unsent } from "../unsent.js";
import { useConversation } from "../useConversation.js";
import { Composer } from "./Composer.jsx";
import { Icon } from "./Icon.jsx";
import { MessageList } from "./MessageList.jsx";
import { Loading, Problem } from "./Notices.jsx";

export function Conversation({ conversation, updatedAt }) {
  const chat = useConversation(conversation, updatedAt);
  const box = useRef(null);
  if (!chat.isLoaded) return <Loading problem={chat.notice} />;

  // Each of these buttons goes away or is disabled by its click, and would take the focus with it.
  const thenFocus = (action) => () => {
    box.current.focus();
    return action();
  };
  const { notice, draft } = chat;
  const lost = draft.files.filter(isLost).map((file) => file.name);

  return (
    <>
      <MessageList messages={chat.messages} isBusy={chat.isBusy} onRate={conversation.rate} />
      <div className="dock">
        <p role="status" className="person">
          {chat.isWithPerson && (
            <>
              <Icon name="person" />A person has this chat, and will reply here.
            </>
          )}
        </p>
        {notice && (
          <Problem text={notice.text} retry={notice.retry && thenFocus(notice.retry)}>
            {notice.edit && <button onClick={thenFocus(notice.edit)}>Edit</button>}
          </Problem>
        )}
        {lost.length > 0 && (
          <Problem
            text={`A reload cannot keep files. Attach again or remove: ${lost.join(", ")}`}
          />
        )}
        <Composer
          box={box}
          draft={draft}
          canSend={chat.canSend}
          isBusy={chat.isBusy}
          onEdit={(changes) => unsent.edit(conversation.id, changes)}
          onSend={conversation.send}
          onStop={thenFocus(conversation.stop)}
        />
      </div>
    </>
  );
}
