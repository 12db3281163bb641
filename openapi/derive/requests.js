// The request half of an operation, from what one method was seen to send.

import { finalName, methodTypeName } from "./names.js";
import { define, fieldSchema, nameOf, objectOf, schemaOf } from "./schemas.js";

const placeIn = (method, suffix) => {
  const name = methodTypeName(method, suffix);
  return { name, owner: name, group: method.resource.group };
};

/** The path, query and header parameters. */
export function parametersOf(method, recorded, route) {
  const schema = (input) => fieldSchema(input, placeIn(method, "Params"));
  const position = ({ input }) => method.arguments.indexOf(input.argument);
  const path = variableSegments(recorded, route)
    .filter(({ input }) => input.marker)
    .sort((a, b) => position(a) - position(b))
    .map(({ name, input }) => ({
      name,
      in: "path",
      required: true,
      schema: schema(input),
      "x-argument": input.name === name ? undefined : input.name,
    }));
  const query = recorded.query.map((input) => ({
    name: input.key,
    in: "query",
    required: (input.required && input.argument.required) || undefined,
    explode: input.joined ? false : undefined,
    schema: input.flag && input.flag !== "true" ? { type: "string" } : schema(input),
    "x-flag": input.flag && { argument: input.name, value: input.flag },
  }));
  const headers = recorded.headers.map((input) => ({
    name: input.key,
    in: "header",
    schema: schema(input),
  }));
  return [...path, ...query, ...headers];
}

function variableSegments(recorded, route) {
  return route.segments
    .map((segment, index) => ({ name: segment.parameter, input: recorded.segments[index] }))
    .filter(({ name }) => name);
}

/** The path values that the method fills in itself, if any. */
export function fixedPathOf(recorded, route) {
  const fixed = variableSegments(recorded, route).filter(({ input }) => !input.marker);
  return fixed.length > 0
    ? Object.fromEntries(fixed.map(({ name, input }) => [name, input]))
    : undefined;
}

/** The name of the official type that holds the query's fields, if it has one. */
export function queryTypeOf(method, recorded) {
  const node = recorded.query.find((input) => input.node !== input.argument.node)?.argument.node;
  return node?.typeName && nameOf(schemaOf(node, placeIn(method, "Params")));
}

/** The body's media type and schema, or undefined. */
export function bodyOf(method, { json, parts }) {
  const place = placeIn(method, "Body");
  const made = (fields) =>
    define(finalName(place.name), place.group, method, () => objectOf(fields));
  if (parts) {
    const fields = parts.map((part) => ({
      ...part,
      name: part.key,
      schema: partSchema(part, place),
    }));
    const encoded = parts
      .filter((part) => part.isJson)
      .map(({ key }) => [key, { contentType: "application/json" }]);
    const encoding = encoded.length > 0 ? Object.fromEntries(encoded) : undefined;
    return { mediaType: "multipart/form-data", schema: made(fields), encoding };
  }
  if (!json) return undefined;
  const schema = schemaOf(json.argument.node, place);
  return {
    mediaType: "application/json",
    schema: json.key ? made([{ name: json.key, schema, required: true }]) : schema,
  };
}

function partSchema(part, place) {
  if (!part.isFile) return fieldSchema(part, place);
  const file = {
    type: "string",
    format: "binary",
    "x-file-name": part.fileName,
    "x-file-name-required": part.needsName || undefined,
  };
  return part.many ? { type: "array", items: file } : file;
}
