// The backend's routes. Every request fails with a `RequestError`, whose message is for the user.

import { DefaultChatTransport } from "ai";

const API = "/api/chat";

/** The most that the backend's default `max_body` lets through, once the files are base64. */
const MAX_FILE_MEGABYTES = 25;

const RESPONSE_SECONDS = 20; // until a response begins, plus the time for a slow upload
const SLOW_UPLOAD_BYTES_PER_SECOND = 50_000;
const SILENCE_SECONDS = 60; // within a response. Even a quiet stream has keep-alives.

class RequestError extends Error {
  /** `status` is missing if there was no response. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const listChats = (cursor, signal) =>
  call("GET", cursor ? `${API}?${new URLSearchParams({ cursor })}` : API, { signal });
export const loadMessages = (id, signal) => call("GET", `${chatUrl(id)}/messages`, { signal });
export const stopTurn = (id) => call("POST", `${chatUrl(id)}/stop`);
export const renameChat = (id, title) => call("PATCH", chatUrl(id), { body: { title } });
export const deleteChat = (id) => call("DELETE", chatUrl(id));
export const rateAnswer = (id, messageId, body) =>
  call("POST", `${chatUrl(id)}/messages/${encodeURIComponent(messageId)}/feedback`, { body });

/** The transport for `useChat`. It calls `onAccepted` with the id of a message that has arrived. */
export function chatTransport(onAccepted) {
  let postedId;
  return new DefaultChatTransport({
    api: API,
    // The backend has the history, so earlier messages and their files are not posted again.
    prepareSendMessagesRequest({ id, messages, trigger }) {
      postedId = messages.at(-1).id;
      return { body: { id, messages: messages.slice(-1), trigger } };
    },
    async fetch(url, options) {
      const response = await request(url, options);
      if (options.method === "POST") onAccepted(postedId);
      return response;
    },
  });
}

/** The parts that carry these files in a message. */
export async function toFileParts(files) {
  if (files.reduce((bytes, file) => bytes + file.size, 0) > MAX_FILE_MEGABYTES * 1e6) {
    throw new RequestError(`Its files are over the limit of ${MAX_FILE_MEGABYTES} MB.`, 413);
  }
  return Promise.all(files.map(toFilePart));
}

function toFilePart(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ type: "file", filename: file.name, mediaType: file.type, url: reader.result });
    reader.onerror = () => reject(new RequestError(`${file.name} could not be read.`, 400));
    reader.readAsDataURL(file);
  });
}

function chatUrl(id) {
  return `${API}/${encodeURIComponent(id)}`;
}

async function call(method, url, { body, signal } = {}) {
  const headers = body && { "Content-Type": "application/json" };
  const response = await request(url, { method, headers, signal, body: JSON.stringify(body) });
  if (response.status === 204) return;
  return response.json().catch(() => {
    throw new RequestError("The server's response could not be read.");
  });
}

async function request(url, options) {
  const timeout = new AbortController();
  const signal = AbortSignal.any([timeout.signal, options.signal].filter(Boolean));
  let timer;
  function allow(seconds) {
    clearTimeout(timer);
    const giveUp = () => timeout.abort(new RequestError("The server did not respond."));
    timer = setTimeout(giveUp, seconds * 1000);
  }

  allow(RESPONSE_SECONDS + (options.body?.length ?? 0) / SLOW_UPLOAD_BYTES_PER_SECOND);
  const response = await fetch(url, { ...options, signal }).catch(() => {
    throw signal.reason ?? new RequestError("The server could not be reached.");
  });
  if (!response.ok) throw await refusalIn(response);
  if (response.status === 204) return response;

  allow(SILENCE_SECONDS);
  const watch = new TransformStream({
    transform(bytes, output) {
      allow(SILENCE_SECONDS);
      output.enqueue(bytes);
    },
  });
  return new Response(response.body.pipeThrough(watch), response);
}

/** A refusal is one sentence of plain text. Anything else is a server's or a proxy's error page. */
async function refusalIn(response) {
  const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
  const text = isText && response.status !== 500 && (await response.text().catch(() => ""));
  return new RequestError(text || "The server had a problem.", response.status);
}
