import { useFollowScroll } from "../useFollowScroll.js";
import { Message } from "./Message.jsx";

export function MessageList({ messages, isBusy, onRate }) {
  const question = messages.findLast(({ message }) => message.role === "user");
  const scroller = useFollowScroll(question?.message.id);

  return (
    <section className="scroller" ref={scroller} tabIndex={0} aria-label="Conversation">
      <div className="column">
        {messages.length === 0 && !isBusy && (
          <p className="welcome">What would you like to know?</p>
        )}
        {/* While the log is busy, a screen reader waits, and then reads the answer once. */}
        <div role="log" aria-busy={isBusy}>
          {messages.map(({ message, status }) => (
            <Message key={message.id} message={message} status={status} onRate={onRate} />
          ))}
        </div>
        <p role="status" className={isBusy ? "typing" : undefined}>
          <span className="unseen">{isBusy && "Waiting for the answer."}</span>
        </p>
      </div>
    </section>
  );
}
