// Converts between a draft, `{ id, text, files }`, and the parts of a `useChat` message.

import { MAX_FILE_MEGABYTES } from "./api.js";

/** The draft's parts. It fails with a sentence for the user. */
export async function toParts({ text, files }) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (bytes > MAX_FILE_MEGABYTES * 1e6) {
    throw new Error(`The files are over the limit of ${MAX_FILE_MEGABYTES} MB for one message.`);
  }
  return [...(await Promise.all(files.map(toFilePart))), { type: "text", text }];
}

/** A message from the history as a draft. The history has no file's content. */
export function toDraft({ id, parts }) {
  const texts = parts.filter((part) => part.type === "text").map((part) => part.text);
  const lostFiles = parts.some((part) => part.type === "file");
  return { id, text: texts.join("\n"), files: [], lostFiles };
}

function toFilePart(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ type: "file", filename: file.name, mediaType: file.type, url: reader.result });
    reader.onerror = () => reject(new Error(`The file ${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
