import { getToolName, isToolUIPart } from "ai";
import { memo } from "react";
import { FileChip } from "./FileChip.jsx";
import { Markdown, SafeLink } from "./Markdown.jsx";

const MARKS = { completed: null, stopped: "Stopped", failed: "Failed", none: "Incomplete" };

export const Message = memo(function Message({ message, isSending, isGrowing }) {
  const { role, parts, metadata } = message;
  const isUser = role === "user";
  const answerMark = !isGrowing && MARKS[metadata?.outcome ?? "none"];
  const mark = isUser ? isSending && "Sending…" : answerMark;

  return (
    <article className={role} data-sending={isSending} aria-label={isUser ? "You" : "Agent"}>
      {parts.map((part, index) => (
        <Part key={index} part={part} isUser={isUser} />
      ))}
      {mark && <footer className="mark">{mark}</footer>}
    </article>
  );
});

function Part({ part, isUser }) {
  if (isToolUIPart(part)) return <p className="note">Tool: {getToolName(part)}</p>;
  switch (part.type) {
    case "text":
      return isUser ? (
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
