// The routes that the service has and the pinned package lacks, from overlay/additions/<group>.yaml.
// Once the package gains such a route or type, the run fails until its addition is deleted.

import { routes } from "./manifest.js";
import { operations } from "./operations.js";
import { filesIn } from "./overlay.js";
import { envelope } from "./responses.js";
import { components, define, named, objectOf } from "./schemas.js";

const SCALARS = {
  any: {},
  boolean: { type: "boolean" },
  integer: { type: "integer" },
  map: { type: "object", additionalProperties: {} },
  null: { type: "null" },
  number: { type: "number" },
  string: { type: "string" },
  time: { type: "string", format: "date-time" },
};

/** Adds every such route, and a tag for each new resource. */
export function addAdditions(tags) {
  for (const [group, file] of filesIn("additions")) {
    if (file.resource) {
      const { name, summary, className } = file.resource;
      if (tags.some((tag) => tag.name === name)) throw new Error(`the package now has ${name}`);
      tags.push({ name, description: summary, "x-group": group, "x-class": className, "x-order": [] });
    }
    const schemaOf = typeReader(group, file.types);
    for (const [key, entry] of Object.entries(file.routes)) {
      addRoute(key, entry, schemaOf);
      tags.find((tag) => tag.name === entry.resource)["x-order"].push(entry.name);
    }
    const unused = Object.keys(file.types).filter((name) => !components.has(name));
    if (unused.length > 0) throw new Error(`no route uses ${unused.join(", ")}`);
  }
}

/** A function from the short notation of a type to its schema. It defines `types` as it meets them. */
function typeReader(group, types) {
  function schemaOf(type) {
    if (typeof type !== "string") {
      const fields = Object.entries(type).map(([key, value]) => ({
        name: key.replace(/\?$/, ""),
        schema: schemaOf(value),
        required: !key.endsWith("?"),
      }));
      return objectOf(fields);
    }
    if (type.includes("|")) {
      const anyOf = type.split("|").map((member) => schemaOf(member.trim()));
      const values = anyOf.map((member) => member.const);
      return values.every(Boolean) ? { type: "string", enum: values } : { anyOf };
    }
    if (type.endsWith("[]")) return { type: "array", items: schemaOf(type.slice(0, -2)) };
    if (type.startsWith("=")) return { const: type.slice(1) };
    if (type in types) return define(type, group, types, () => schemaOf(types[type]));
    return SCALARS[type] ?? named(type);
  }
  return schemaOf;
}

function addRoute(key, entry, schemaOf) {
  const [verb, path] = key.split(" ");
  const shape = (text) => text.replace(/{\w+}/g, "{}");
  if (routes.some((route) => route.verb === verb && shape(route.path) === shape(path)))
    throw new Error(`the package now has ${key}`);

  const { resource, name, summary, warning, queryType, body } = entry;
  if (queryType) schemaOf(queryType);
  const { properties = {}, required = [] } = components.get(queryType) ?? {};
  const query = Object.keys(properties);
  const method = { resource, name, summary, warning, query, queryType, body, unpinned: true };
  const parameters = [
    ...[...path.matchAll(/{(\w+)}/g)].map(([, parameter]) => ({
      name: parameter,
      in: "path",
      required: true,
      schema: SCALARS.string,
    })),
    ...query.map((parameter) => ({
      name: parameter,
      in: "query",
      required: required.includes(parameter) || undefined,
      schema: properties[parameter],
    })),
  ];
  const operation = {
    operationId: entry.operationId,
    tags: [resource],
    summary,
    "x-methods": [method],
    security: entry.usesToken ? [{ chatSessionToken: [] }] : undefined,
    parameters,
    requestBody: body && {
      required: true,
      content: { "application/json": { schema: schemaOf(body) } },
    },
    "x-paging": entry.paging,
    responses: envelope(schemaOf(entry.result), false),
  };
  operations.set({ verb, path }, operation);
}
