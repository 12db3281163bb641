// The package's route manifest: every route's name, and the kinds of its payload's top-level fields.

import { V1_RESPONSE_CONTRACT } from "@agent-nexus/sdk/v1-response-contract";
import { numberSchema, stringSchema } from "./scalars.js";
import { define, objectOf, resolve } from "./schemas.js";

const KINDS = { s: "string", n: "number", b: "boolean", o: "object", a: "array", 0: "null" };

const isParameter = (segment) => segment.startsWith(":");
const shapeOf = (path) => path.replace(/:\w+/g, ":");

// OpenAPI allows one spelling of a path, where the manifest may name a parameter differently by verb.
const spellings = new Map(
  Object.values(V1_RESPONSE_CONTRACT).map(({ path }) => [shapeOf(path), path]),
);

/** Every route, with its path in OpenAPI's form. `segments` has `{parameter}` for each variable one. */
export const routes = Object.values(V1_RESPONSE_CONTRACT).map(({ name, method, path, payload }) => {
  const spelling = spellings.get(shapeOf(path));
  return {
    name,
    verb: method,
    payload,
    path: spelling.replace(/:(\w+)/g, "{$1}"),
    segments: spelling
      .split("/")
      .slice(1)
      .map((text) => (isParameter(text) ? { parameter: text.slice(1) } : text)),
  };
});

/** The route that a recorded call takes. As on the server, a literal segment beats a parameter. */
export function routeOf({ verb, segments }) {
  const literals = (route) => route.segments.filter((segment) => !segment.parameter).length;
  const [route] = routes
    .filter((each) => each.verb === verb && each.segments.length === segments.length)
    .filter((each) =>
      each.segments.every((segment, index) => segment.parameter || segment === segments[index]),
    )
    .sort((a, b) => literals(b) - literals(a));
  if (!route) throw new Error("its route is not in the manifest");
  return route;
}

/** The schema of a payload that only the manifest describes. */
export function manifestSchema({ name, payload }) {
  if (payload.kind !== "object") return {};
  const owner = `${name}Response`;
  const fields = Object.entries(payload.fields).map(([field, letters]) => {
    const anyOf = [...letters]
      .reverse()
      .map((letter) => kindSchema(KINDS[letter], { owner, field }));
    const schema = anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? {});
    return { name: field, schema, required: payload.required.includes(field) };
  });
  return define(owner, "other", payload, () => objectOf(fields));
}

function kindSchema(type, place) {
  if (type === "string") return stringSchema(place);
  if (type === "number") return numberSchema(place);
  if (type === "array") return { type, items: {} };
  return type === "object" ? { type, additionalProperties: {} } : { type };
}

/** A line for each thing that the manifest allows in a payload and `schema` does not. */
export function disagreements(payload, schema) {
  const { type, items, properties = {}, required = [] } = resolve(schema);
  if (payload.kind !== "array" && payload.kind !== "object") return [];
  if (payload.kind !== type) return [`the manifest has an ${payload.kind}`];
  if (type === "array") return disagreements(payload.items, items);

  const refused = Object.entries(payload.fields).flatMap(([field, letters]) => {
    if (!properties[field]) return [`the manifest adds ${field}`];
    const kinds = [...letters].map((letter) => KINDS[letter]);
    return kinds
      .filter((kind) => !allows(properties[field], kind))
      .map((kind) => `${field} may be ${kind}`);
  });
  const absent = required.filter((field) => !payload.required.includes(field));
  return [...refused, ...absent.map((field) => `${field} may be absent`)];
}

function allows(schema, kind) {
  const { anyOf, type, const: literal } = resolve(schema);
  if (anyOf) return anyOf.some((member) => allows(member, kind));
  if (literal !== undefined) return typeof literal === kind;
  return type === undefined || type.replace("integer", "number") === kind;
}
