// Our own knowledge of the API, from overlay/*.yaml. Every entry must be asked for during a run, so
// that a new release of the package cannot leave a stale one behind.

import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";

const directory = new URL("../overlay/", import.meta.url);
const unused = new Set();
const entries = new Map();
const SEPARATOR = " > ";

// These sections say how deep their entries lie. Type corrections hold for all groups alike.
const GROUP_SECTIONS = { summary: 0, methods: 2, waiters: 1, routes: 2 };
const TYPE_SECTIONS = ["names", "members", "numbers", "timestamps", "fields", "types", "rules"];

function add(file, keys, value, depth) {
  if (depth === 0) {
    entries.set(keys.join(SEPARATOR), { file, keys, value });
    unused.add(keys.join(SEPARATOR));
    return;
  }
  // A method or route that needs nothing but a summary is written as that one line.
  const children = typeof value === "string" ? { summary: value } : value;
  for (const [key, child] of Object.entries(children)) add(file, [...keys, key], child, depth - 1);
}

/** The content of each YAML file in one folder of the overlay, by group. */
export function filesIn(folder) {
  const url = new URL(`${folder}/`, directory);
  const read = (file) => parse(readFileSync(new URL(file, url), "utf8"), { merge: true }) ?? {};
  const files = readdirSync(url).filter((name) => name.endsWith(".yaml"));
  return new Map(files.sort().map((file) => [file.replace(".yaml", ""), read(file)]));
}

for (const [group, sections] of filesIn(".")) {
  const file = `${group}.yaml`;
  for (const [section, value] of Object.entries(sections)) {
    if (TYPE_SECTIONS.includes(section)) add(file, [section], value, 1);
    else add(file, [group, section], value, GROUP_SECTIONS[section] ?? 0);
  }
}

/** The entry at these keys, or undefined. */
export function lookup(...keys) {
  unused.delete(keys.join(SEPARATOR));
  return entries.get(keys.join(SEPARATOR))?.value;
}

/** The entry at these keys, which must exist. */
export function demand(...keys) {
  const value = lookup(...keys);
  if (!value) throw new Error(`the overlay lacks ${keys.join(SEPARATOR)}`);
  return value;
}

/** The names of the entries directly under these keys. Listing them does not count as using them. */
export function namesUnder(...keys) {
  return [...entries.values()]
    .filter((entry) => keys.every((key, index) => entry.keys[index] === key))
    .map((entry) => entry.keys[keys.length]);
}

/** A line for each entry that nothing asked for. */
export function unusedEntries() {
  return [...unused].map((key) => `overlay/${entries.get(key).file}: ${key} is not used`);
}
