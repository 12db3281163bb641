// Puts overlay/descriptions and overlay/examples into the document. A name takes the first text found
// in: its own entry, the type that it is `_like`, its group's `shared` names, and those of `common`.
// An entry that nothing takes is an error here. A missing one is reported by `make generate`.

import { operations } from "./operations.js";
import { filesIn } from "./overlay.js";
import { components, nameOf } from "./schemas.js";

const files = filesIn("descriptions");
const examples = filesIn("examples");
const used = new Set();

/** The text at `keys` in the file of `group`, if there is one. */
function take(group, ...keys) {
  const text = keys.reduce((node, key) => node?.[key], files.get(group));
  if (typeof text !== "string") return undefined;
  used.add([group, ...keys].join(" > "));
  return text;
}

function sharedText(group, roles, name) {
  for (const role of roles) {
    const text = take(group, "shared", role, name) ?? take("common", "shared", role, name);
    if (text) return text;
  }
  return undefined;
}

const fileOfType = (type) => [...files.keys()].find((group) => files.get(group).types?.[type]);

function ownText(type, field, visited = []) {
  if (visited.includes(type)) throw new Error(`${type} is _like itself`);
  const group = fileOfType(type);
  const text = take(group, "types", type, field);
  const like = files.get(group)?.types[type]._like;
  if (text || !like) return text;
  const borrowed = ownText(like, field, [...visited, type]);
  if (borrowed) take(group, "types", type, "_like");
  return borrowed;
}

/** A copy of `node` with the text. Schemas are copied because fields may share one. */
const described = (node, description) => ({
  ...node,
  description,
  deprecated: description?.startsWith("Deprecated: ") || undefined,
});

/** Describes an operation's parameters, and returns their texts by the name of each query type. */
function describeParameters(operation, groupOf) {
  const byQueryType = [];
  for (const method of operation["x-methods"]) {
    const group = groupOf(method.resource);
    const texts = {};
    operation.parameters = operation.parameters.map((parameter) => {
      const { name } = parameter;
      if (parameter.in === "query" ? !method.query.includes(name) : method.fixedPath?.[name])
        return parameter;
      const text =
        take(group, "methods", method.name, name) ??
        ownText(method.queryType, name) ??
        sharedText(group, ["arguments"], name);
      texts[parameter["x-flag"]?.argument ?? name] = text;
      if (!parameter.description) return described(parameter, text);
      if (text && text !== parameter.description) (method.descriptions ??= {})[name] = text;
      return parameter;
    });
    if (method.queryType) byQueryType.push([method.queryType, texts]);
  }
  return byQueryType;
}

/** The names of the schemas that `node` refers to, at any depth. */
function reachable(node, found = new Set()) {
  if (typeof node !== "object" || node === null) return found;
  const name = nameOf(node);
  if (name && !found.has(name)) reachable(components.get(name), found.add(name));
  for (const child of Object.values(node)) reachable(child, found);
  return found;
}

/** The schemas that are sent and those that are returned, under the names that `shared` uses. */
function schemasByRole() {
  const all = [...operations.values()];
  const methods = all.flatMap((operation) => operation["x-methods"]);
  const waiters = all.flatMap((operation) => operation["x-waiters"] ?? []);
  const refs = (names) => names.filter(Boolean).map((name) => ({ $ref: name }));
  const withRole = (role) =>
    refs([...components.keys()].filter((name) => components.get(name)["x-role"] === role));
  return {
    arguments: reachable([
      all.map((operation) => operation.parameters),
      refs(methods.flatMap((method) => [method.body, method.queryType])),
      withRole("argument"),
    ]),
    results: reachable([
      all.map((operation) => operation.responses),
      refs(waiters.map((waiter) => waiter.result)),
      withRole("result"),
    ]),
  };
}

function describeSchemas(queryTexts) {
  const byRole = schemasByRole();
  for (const [name, schema] of components) {
    const roles = Object.keys(byRole).filter((role) => byRole[role].has(name));
    schema.description = take(fileOfType(name), "types", name, "_");
    for (const [field, property] of Object.entries(schema.properties ?? {})) {
      const text =
        ownText(name, field) ??
        queryTexts.get(name)?.[field] ??
        sharedText(schema["x-group"], roles, field);
      schema.properties[field] = described(property, text);
    }
  }
}

function addExamples() {
  const entries = [...operations.values()].flatMap((operation) => [
    ...operation["x-methods"],
    ...(operation["x-waiters"] ?? []),
  ]);
  const byLabel = new Map(entries.map((entry) => [`${entry.resource}.${entry.name}`, entry]));
  for (const [label, code] of [...examples.values()].flatMap(Object.entries)) {
    if (!byLabel.has(label)) throw new Error(`there is an example for ${label}, but no such method`);
    byLabel.get(label).example = code;
  }
}

function keysOf(node, prefix) {
  if (typeof node !== "object" || node === null) return [prefix];
  return Object.entries(node).flatMap(([key, child]) => keysOf(child, `${prefix} > ${key}`));
}

/** Describes the whole document, and returns a line for each entry that was not used. */
export function addDescriptions(tags) {
  const groupOf = (resource) => tags.find((tag) => tag.name === resource)["x-group"];
  const queries = [...operations.values()].flatMap((each) => describeParameters(each, groupOf));
  // Where several methods share a query type, the first one describes it.
  describeSchemas(new Map(queries.reverse()));
  addExamples();
  return [...files]
    .flatMap(([group, file]) => keysOf(file, group))
    .filter((key) => !used.has(key))
    .map((key) => `overlay/descriptions: ${key} is not used`);
}
