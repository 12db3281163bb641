// What to show of a chat, and when to refresh it. Nothing here is state: it is all derived.

import { useChat } from "@ai-sdk/react";
import { useEffect } from "react";
import { onDoubt } from "./chatList.js";
import { useStore } from "./store.js";
import { isLost, unsent } from "./unsent.js";

const POLL_WITH_PERSON = 4_000;
const POLL_WITH_AGENT = 30_000; // a person may join without a word from the visitor
const POLL_WITH_AGENT_FOR = 10 * 60_000;

/** `updatedAt` is the time of the chat's last message, from the list of chats. */
export function useConversation(conversation, updatedAt) {
  const { history, isStreaming, problem } = useStore(conversation);
  useStore(unsent);
  const { draft, outbox, failure } = unsent.in(conversation.id);
  // Markdown is parsed again for each update, hence the throttle.
  const turn = useChat({ chat: conversation.turn, throttle: 50 });

  const stored = history ?? [];
  const isStored = (message) => stored.some(({ id }) => id === message.id);
  const messages = uniqueById([...stored, ...turn.messages, ...outbox.map(toMessage)]);
  const answer = stored.findLast(({ role }) => role === "assistant")?.metadata;
  const isWithPerson = answer?.outcome === "handed_off" || answer?.author === "human";
  const isHeld = !!failure && !outbox.some(isStored);
  const isBusy = isStreaming || (outbox.length > 0 && !failure);

  useRefresh(conversation, isWithPerson, updatedAt);

  function statusOf(message) {
    const isLast = message === messages.at(-1);
    if (outbox.some(({ id }) => id === message.id)) {
      if (isHeld) return "unsent";
      if (isLast || !isStored(message)) return "sending";
    }
    if (isStored(message) || message.role === "user") return "stored";
    return problem && !isStreaming && !message.metadata?.outcome ? "cut" : "live";
  }

  function notice() {
    if (isHeld) {
      const text = `Your message was not sent. ${failure.reason}`;
      if (outbox.length === 0 || isStreaming) return { text };
      // Until the history has loaded, the message may be there, and an edit would send it twice.
      if (problem) return { text: text.replace("was not", "may not have been"), retry };
      return { text, retry, edit: () => unsent.takeBack(conversation.id) };
    }
    if (problem || isBusy || stored.at(-1)?.metadata?.outcome !== "failed") return problem;
    // An `error` chunk or a refusal is a plain `Error`. No other error's text is meant for users.
    const reason = turn.error?.name === "Error" && turn.error.message;
    return { text: reason || "The agent could not finish its answer.", retry: regenerate };
  }

  const { retry, regenerate } = conversation;
  return {
    isLoaded: history !== null,
    messages: messages.map((message) => ({ message, status: statusOf(message) })),
    notice: notice(),
    draft,
    isWithPerson,
    isBusy,
    canSend: !isBusy && draft.text.trim() !== "" && !draft.files.some(isLost),
  };
}

function useRefresh(conversation, isWithPerson, updatedAt) {
  useEffect(() => {
    conversation.refresh();
    return onDoubt(() => conversation.refresh());
  }, [conversation]);

  // Each load changes the state, and so sets the timer for the next. Polls never overlap.
  const { state } = conversation;
  useEffect(() => {
    const lastMessageAt = Math.max(state.activeAt, Date.parse(updatedAt) || 0);
    function poll() {
      const isRecent = Date.now() < lastMessageAt + POLL_WITH_AGENT_FOR;
      if (!document.hidden && (isWithPerson || isRecent)) conversation.refresh();
    }
    const timer = setTimeout(poll, isWithPerson ? POLL_WITH_PERSON : POLL_WITH_AGENT);
    return () => clearTimeout(timer);
  }, [conversation, state, isWithPerson, updatedAt]);
}

function uniqueById(messages) {
  return [...Map.groupBy(messages, ({ id }) => id).values()].map(([first]) => first);
}

function toMessage({ id, text, files }) {
  const names = files.map((file) => ({ type: "file", filename: file.name, url: "" }));
  return { id, role: "user", parts: [...names, { type: "text", text }] };
}
