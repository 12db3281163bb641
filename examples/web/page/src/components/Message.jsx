import { getToolName, isToolUIPart } from "ai";
import { memo } from "react";
import { Feedback } from "./Feedback.jsx";
import { FileChip } from "./FileChip.jsx";
import { Icon } from "./Icon.jsx";
import { Markdown, SafeLink } from "./Markdown.jsx";

// By a message's status, or once it is stored, by its outcome.
const MARKS = {
  sending: "Sending…",
  unsent: "Not sent",
  cut: "Incomplete",
  stopped: "Stopped",
  failed: "Failed",
};
const AUTHORS = { user: "You", assistant: "Agent", human: "Support team" };

export const Message = memo(function Message({ message, status, onRate }) {
  const { id, role, parts, metadata } = message;
  const author = metadata?.author === "human" ? "human" : role;
  const mark = MARKS[status === "stored" ? metadata?.outcome : status];
  const hasText = parts.some((part) => part.type === "text" && part.text);
  if (metadata?.outcome === "handed_off") return null; // the agent left the answer to a person

  return (
    <article className={author} data-status={status} aria-label={AUTHORS[author]}>
      {author === "human" && (
        <header>
          <Icon name="person" />
          {AUTHORS.human}
        </header>
      )}
      {parts.map((part, index) => (
        <Part key={index} part={part} author={author} isLive={status === "live"} />
      ))}
      {mark && <footer className="mark">{mark}</footer>}
      {author === "assistant" && status === "stored" && hasText && (
        <Feedback stored={metadata?.feedback} onRate={(feedback) => onRate(id, feedback)} />
      )}
    </article>
  );
});

function Part({ part, author, isLive }) {
  if (isToolUIPart(part)) return <Tool part={part} isLive={isLive} />;
  switch (part.type) {
    case "text":
      return author === "user" ? (
        <p className="text" dir="auto">
          {part.text}
        </p>
      ) : (
        <Markdown text={part.text} />
      );
    case "file":
      return (
        <SafeLink href={part.url}>
          <FileChip name={part.filename || "File"} />
        </SafeLink>
      );
    case "source-url":
      return (
        <p className="note">
          Source: <SafeLink href={part.url}>{part.title || part.url}</SafeLink>
        </p>
      );
    default:
      return null;
  }
}

/** The backend gives a tool's name and state. Its input and output are not for visitors. */
function Tool({ part, isLive }) {
  const name = getToolName(part).replaceAll("_", " ");
  const isAtWork = isLive && !part.state.startsWith("output-");
  const done = part.state === "output-available" ? `Used ${name}` : `Tried ${name}`;
  return (
    <p className="note tool" data-at-work={isAtWork}>
      <Icon name="tool" />
      {isAtWork ? `Using ${name}…` : done}
    </p>
  );
}
