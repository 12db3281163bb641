// The backend's routes. Every request fails with a `RequestError`, whose message is for the user.

import { DefaultChatTransport } from "ai";

const API = "/api/chat";

/** The most that the backend's default `max_body` lets through, once the files are base64. */
export const MAX_FILE_MEGABYTES = 25;

export class RequestError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const listChats = (cursor) =>
  json(cursor ? `${API}?${new URLSearchParams({ cursor })}` : API);
export const loadMessages = async (id) => (await json(`${chatUrl(id)}/messages`)).messages;
export const stopTurn = (id) => json(`${chatUrl(id)}/stop`, { method: "POST" });
export const deleteChat = (id) => request(chatUrl(id), { method: "DELETE" });

/** The transport for `useChat`. It calls `onAccepted` when the backend has taken a message. */
export function chatTransport(onAccepted) {
  return new DefaultChatTransport({
    api: API,
    // The backend has the history, so earlier messages and their files are not posted again.
    prepareSendMessagesRequest: ({ id, messages, trigger }) => ({
      body: { id, messages: messages.slice(-1), trigger },
    }),
    async fetch(url, { signal, ...options }) {
      if (options.method !== "POST") return request(url, { signal, ...options });
      // `useChat` aborts when the user opens another chat. The upload must finish even so.
      const response = await request(url, options);
      onAccepted();
      return new Response(response.body.pipeThrough(new TransformStream(), { signal }));
    },
  });
}

function chatUrl(id) {
  return `${API}/${encodeURIComponent(id)}`;
}

async function json(url, options) {
  const response = await request(url, options);
  return response.json().catch(() => {
    throw new RequestError("The server's response could not be read.");
  });
}

async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new RequestError("The server could not be reached. Check your connection.");
  });
  if (response.ok) return response;

  // A refusal is one sentence of plain text. Anything else is the error page of a server or proxy.
  const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
  const refusal = isText && response.status !== 500 && (await response.text().catch(() => ""));
  throw new RequestError(refusal || "The server had a problem. Try again soon.", response.status);
}
