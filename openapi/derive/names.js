// Names for the objects that the official types leave without one: the parent's name, then the field
// or the tag. The overlay's `names` and `members` replace the few that come out badly.

import { lookup } from "./overlay.js";

/** `text-delta`, `tool_call`, `NUMERIC` and `apiKey` as `TextDelta`, `ToolCall`, `Numeric` and `ApiKey`. */
export function pascal(text) {
  return text
    .split(/[^A-Za-z0-9]+/)
    .map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word))
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
}

/** The name for one item of a list or map. */
export function singular(name) {
  return name
    .replace(/Children$/, "Child")
    .replace(/ies$/, "y")
    .replace(/s$/, "");
}

/** The name for the member of a union that has this tag. */
export function memberName(union, tag) {
  return (lookup("members", union) ?? `${union}*`).replace("*", pascal(String(tag)));
}

/** The name for an unnamed body or result of a method. */
export function methodTypeName(method, suffix) {
  return method.resource.className.replace(/Resource$/, "") + pascal(method.name) + suffix;
}

/** A made-up name, or the overlay's better one. */
export function finalName(name) {
  return lookup("names", name) ?? name;
}
