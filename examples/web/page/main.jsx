// A chat page on a stock `useChat`. It knows nothing of Nexus, and holds no key or token.

import { useChat } from "@ai-sdk/react";
import { generateId } from "ai";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

const ICONS = {
  attach:
    "M20 11.5l-8 8a5 5 0 0 1-7-7l8.5-8.5a3.3 3.3 0 0 1 4.7 4.7L9.8 17a1.7 1.7 0 0 1-2.4-2.4L15 7",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M8 8h8v8H8z",
};

const newChat = () => ({ id: generateId(), messages: [] });

function App() {
  // The backend replays only the newest answer, so the tab keeps the rest through a reload.
  const [chat, setChat] = useState(() => JSON.parse(sessionStorage.getItem("chat")) ?? newChat());
  return (
    <>
      <header>
        <h1>Nexus chat</h1>
        <button onClick={() => setChat(newChat())}>New chat</button>
      </header>
      <Chat key={chat.id} {...chat} />
    </>
  );
}

function Chat({ id, messages: saved }) {
  const { messages, setMessages, sendMessage, status, error } = useChat({
    id,
    messages: saved,
    resume: true,
    // Each request repeats the whole chat, so a file is let go of once it has been sent.
    onFinish: () => setMessages(withoutFileContents),
  });
  const busy = status === "submitted" || status === "streaming";
  const [stopping, setStopping] = useState(false);

  useEffect(() => {
    sessionStorage.setItem("chat", JSON.stringify({ id, messages: withoutFileContents(messages) }));
  }, [id, messages]);

  // The `stop` of `useChat` only hangs up. This ends the turn, and with it the stream. It asks
  // again until then, since the turn may not have begun yet.
  useEffect(() => {
    if (!busy) return setStopping(false);
    if (!stopping) return;
    const ask = () => fetch(`/api/chat/${id}/stop`, { method: "POST" });
    const timer = setInterval(ask, 1000);
    ask();
    return () => clearInterval(timer);
  }, [id, busy, stopping]);

  return (
    <>
      <main>
        <div className="messages" role="log" aria-busy={busy}>
          {messages.length === 0 && <p className="empty">What would you like to know?</p>}
          {messages.map((message) => (
            <Message key={message.id} {...message} />
          ))}
          {busy && <span className="typing" />}
          {error && <p role="alert">{error.message}</p>}
        </div>
      </main>
      <Composer
        busy={busy}
        stopping={stopping}
        onSend={sendMessage}
        onStop={() => setStopping(true)}
      />
    </>
  );
}

function withoutFileContents(messages) {
  const emptied = (part) => (part.type === "file" ? { ...part, url: "" } : part);
  return messages.map((message) => ({ ...message, parts: message.parts.map(emptied) }));
}

function Message({ role, parts }) {
  return (
    <article className={role}>
      {parts.map((part, index) => {
        if (part.type === "text") return <p key={index}>{part.text}</p>;
        if (part.type === "file") return <Attachment key={index} name={part.filename ?? "File"} />;
        return null;
      })}
    </article>
  );
}

function Composer({ busy, stopping, onSend, onStop }) {
  const [text, setText] = useState("");
  const [names, setNames] = useState([]);
  const picker = useRef();

  function submit(event) {
    event.preventDefault();
    if (busy || !text.trim()) return;
    onSend({ text, files: picker.current.files });
    setText("");
    clearFiles();
  }

  function clearFiles() {
    picker.current.value = "";
    setNames([]);
  }

  function sendOnEnter(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  }

  return (
    <form onSubmit={submit}>
      {names.length > 0 && (
        <div className="picked">
          {names.map((name, index) => (
            <Attachment key={index} name={name} />
          ))}
          <button type="button" onClick={clearFiles}>
            Remove
          </button>
        </div>
      )}
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => setNames(Array.from(event.target.files, (file) => file.name))}
      />
      <button
        type="button"
        className="round"
        aria-label="Attach files"
        onClick={() => picker.current.click()}
      >
        <Icon name="attach" />
      </button>
      <textarea
        aria-label="Message"
        placeholder="Write a message"
        rows={1}
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={sendOnEnter}
      />
      {busy ? (
        <button
          key="stop"
          type="button"
          className="round primary"
          aria-label="Stop"
          disabled={stopping}
          onClick={onStop}
        >
          <Icon name="stop" fill="currentColor" />
        </button>
      ) : (
        <button key="send" className="round primary" aria-label="Send" disabled={!text.trim()}>
          <Icon name="send" />
        </button>
      )}
    </form>
  );
}

function Attachment({ name }) {
  return (
    <span className="file">
      <Icon name="attach" />
      {name}
    </span>
  );
}

function Icon({ name, fill = "none" }) {
  return (
    <svg viewBox="0 0 24 24" fill={fill} aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

createRoot(document.getElementById("root")).render(<App />);
