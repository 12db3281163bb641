// TypeScript has neither integers nor timestamps, so a field's name decides: first the overlay's
// entry for that one field, then its name rules. A number that nothing covers is an error, not a guess.

import { demand, lookup } from "./overlay.js";

const keyOf = (owner, field) => (field ? `${owner}.${field}` : owner);
const matches = (rule, field) =>
  demand("rules", rule).some((pattern) => new RegExp(pattern).test(field));

/** The schema of a `number` in `owner`'s `field`. */
export function numberSchema({ owner, field = "" }) {
  const type =
    lookup("numbers", keyOf(owner, field)) ??
    ["number", "integer"].find((rule) => matches(rule, field));
  if (!type)
    throw new Error(`the overlay does not say whether ${keyOf(owner, field)} is an integer`);
  return { type };
}

/** The schema of a `string` in `owner`'s `field`. */
export function stringSchema({ owner, field = "" }) {
  const isTime = lookup("timestamps", keyOf(owner, field)) ?? matches("timestamp", field);
  return isTime ? { type: "string", format: "date-time" } : { type: "string" };
}
