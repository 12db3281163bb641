// One chat: `useChat`, and what a real page needs around it.
//
// A message is either on the server or in the box. One that fails leaves the conversation and goes
// back to the box, so it never looks delivered. In any other doubt, the server's history decides.

import { useChat } from "@ai-sdk/react";
import { useEffect, useEffectEvent, useState } from "react";
import { chatTransport, loadMessages, RequestError } from "./api.js";
import {
  discardUnsent,
  finishSending,
  returnToDraft,
  startSending,
  unsentIn,
  useUnsent,
} from "./drafts.js";
import { toDraft, toParts } from "./parts.js";

// A problem's `kind` says what Retry does: see `retry` below.
const CUT = { kind: "cut", text: "The connection was lost before the answer was complete." };
const FAILED = { kind: "failed", text: "The agent could not finish its answer." };

const outcomeOf = (message) => message?.metadata?.outcome;

/** `history` is the chat's stored messages. `onChange` is called when the server has new ones. */
export function useConversation(id, history, onChange) {
  const { draft, sending } = useUnsent(id);
  const [problem, setProblem] = useState(null);
  const [isCatchingUp, setCatchingUp] = useState(false);

  const chat = useChat({
    id,
    messages: history,
    throttle: 50, // Markdown is parsed again for each update
    transport: chatTransport(() => {
      finishSending(id);
      onChange();
    }),
    onError(error) {
      const { sending } = unsentIn(id);
      if (sending) takeBack(sending, error.message);
      else if (error instanceof RequestError) setProblem({ ...CUT, text: error.message });
      // An `error` chunk comes as a plain `Error`. The text of any other is not meant for users.
      else if (error.name === "Error") setProblem({ ...FAILED, text: error.message });
    },
    onFinish({ message, isAbort }) {
      // The backend ends every answer with an outcome. Without one, the stream was cut.
      if (!isAbort && !outcomeOf(message)) setProblem((known) => known ?? CUT);
    },
  });
  const isBusy = isCatchingUp || !!sending || ["submitted", "streaming"].includes(chat.status);
  const canSend = !isBusy && draft.text.trim() !== "";
  const hasFailed = !isBusy && outcomeOf(chat.messages.at(-1)) === "failed";
  const shownProblem = problem ?? (hasFailed ? FAILED : null);

  // A user who empties the box has given up the message that was not sent.
  if (problem?.kind === "unsent" && draft.text === "") setProblem(null);

  function send() {
    if (!canSend) return;
    setProblem(null);
    startSending(id);
    post(draft);
  }

  async function post(message) {
    try {
      await chat.sendMessage({ id: message.id, parts: await toParts(message) });
    } catch (error) {
      takeBack(message, error.message);
    }
  }

  function takeBack(message, reason = "") {
    chat.setMessages((messages) => messages.filter((other) => other.id !== message.id));
    returnToDraft(id, message);
    const advice = message.lostFiles ? "Attach its files again." : "";
    setProblem({ kind: "unsent", text: `Your message was not sent. ${reason} ${advice}`.trim() });
  }

  /** Show the server's history, and follow the turn that is running there, if one is. */
  async function catchUp(known) {
    setCatchingUp(true);
    try {
      const messages = known ?? (await loadMessages(id));
      chat.setMessages(messages);
      if (messages.some((message) => message.id === unsentIn(id).draft.id)) {
        discardUnsent(id); // it seemed to fail, but only the response was lost
        setProblem(null);
      }
      const last = messages.at(-1);
      if (last?.role === "user") {
        await chat.resumeStream();
        // The history also shows a message that is on its way to the agent, and may yet be refused.
        const stored = await loadMessages(id);
        if (!stored.some((message) => message.id === last.id)) takeBack(toDraft(last));
      }
      return last;
    } catch (error) {
      setProblem((known) => known ?? { ...CUT, text: error.message });
    } finally {
      setCatchingUp(false);
    }
  }

  async function retry() {
    if (isBusy) return;
    if (shownProblem.kind === "unsent") return send();
    setProblem(null);
    // The server may have the whole answer by now. A new turn is the last resort, as it is billed.
    const last = await catchUp();
    if (shownProblem.kind === "failed" && outcomeOf(last) === "failed") chat.regenerate();
  }

  // The user may have reloaded or left while a message was on its way. If the server does not have
  // it yet, it is posted again, which is safe because it keeps its id.
  const onOpen = useEffectEvent(() => {
    if (!sending || history.some((message) => message.id === sending.id)) {
      finishSending(id);
      catchUp(history);
    } else if (sending.lostFiles) takeBack(sending);
    else post(sending);
  });
  useEffect(() => void onOpen(), []);

  // A 409 means that another tab or device has a turn running. Show it, so that it can be stopped.
  const onConflict = useEffectEvent(() => catchUp());
  useEffect(() => {
    if (chat.error?.status === 409) onConflict();
  }, [chat.error]);

  // A phone drops its connections while the page is hidden.
  const onReturn = useEffectEvent(() => problem?.kind === "cut" && !document.hidden && retry());
  useEffect(() => {
    const events = ["online", "visibilitychange"];
    const listener = () => onReturn();
    events.forEach((name) => addEventListener(name, listener));
    return () => events.forEach((name) => removeEventListener(name, listener));
  }, []);

  return {
    messages: chat.messages,
    sendingId: sending?.id,
    problem: shownProblem?.text,
    canRetry: shownProblem?.kind === "unsent" ? canSend : !isBusy,
    isBusy,
    canSend,
    send,
    retry,
  };
}
