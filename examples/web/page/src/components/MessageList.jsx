import { useFollowScroll } from "../useFollowScroll.js";
import { Message } from "./Message.jsx";

export function MessageList({ messages, sendingId, isBusy }) {
  const scroller = useFollowScroll(messages.findLast(({ role }) => role === "user")?.id);

  return (
    <section className="scroller" ref={scroller} tabIndex={0} aria-label="Conversation">
      <div className="column">
        {messages.length === 0 && !isBusy && (
          <p className="welcome">What would you like to know?</p>
        )}
        {/* While the log is busy, a screen reader waits, and then reads the answer once. */}
        <div role="log" aria-busy={isBusy}>
          {messages.map((message, index) => (
            <Message
              key={message.id}
              message={message}
              isSending={message.id === sendingId}
              isGrowing={isBusy && index === messages.length - 1}
            />
          ))}
        </div>
        <p role="status" className={isBusy ? "typing" : undefined}>
          <span className="unseen">{isBusy && "The agent is answering."}</span>
        </p>
      </div>
    </section>
  );
}
