// The response half of an operation, from a method's return type or from the manifest alone.

import ts from "typescript";
import { disagreements, manifestSchema } from "./manifest.js";
import { methodTypeName } from "./names.js";
import { checker } from "./official.js";
import { named, objectOf, resolve, schemaOf } from "./schemas.js";

const PAGE_NUMBERS = { style: "page", parameter: "page", meta: "envelope" };

const success = (description, mediaType, content) => ({
  200: { description, content: { [mediaType]: content } },
});
const text = (mediaType) => success("Text", mediaType, { schema: { type: "string" } });

/** The `responses` of a route that sends `payload` in the usual envelope. */
export function envelope(payload, hasMeta) {
  const fields = [
    { name: "success", schema: { const: true }, required: true },
    { name: "data", schema: payload, required: true },
    ...(hasMeta ? [{ name: "meta", schema: named("WirePaginationMeta") }] : []),
  ];
  return success("Success", "application/json", { schema: objectOf(fields) });
}

/** The official SDK adds this `meta` to the payload itself, so no response has to hold it. */
function markMetaFromEnvelope(schema) {
  schema.properties.meta["x-from-envelope"] = true;
  schema.required = schema.required.filter((name) => name !== "meta");
}

/** The `responses` and `x-paging` of a method's operation. `note` looks up its overlay entry. */
export function resultOf(method, route, note) {
  const [node] = method.returns.typeArguments;
  const name = methodTypeName(method, "Response");
  const place = { name, owner: name, group: method.resource.group };

  if (method.returns.typeName.text === "AsyncGenerator") {
    return {
      responses: success("Server-sent events", "text/event-stream", {
        schema: schemaOf(node, place),
      }),
    };
  }
  if (node.kind === ts.SyntaxKind.VoidKeyword)
    return { responses: { 204: { description: "No content" } } };
  if (node.kind === ts.SyntaxKind.StringKeyword) {
    if (!note("text"))
      throw new Error("it returns text, so its overlay entry needs `text: <media type>`");
    return { responses: text(note("text")) };
  }

  const type = checker.getTypeFromTypeNode(node);
  const isPage = type.symbol?.name === "PageResponse";
  const payload = isPage
    ? { type: "array", items: named(type.typeArguments[0].symbol.name) }
    : schemaOf(node, place);
  const paging = isPage ? PAGE_NUMBERS : note("paging");
  if (paging?.items && paging.meta === "envelope") markMetaFromEnvelope(resolve(payload));

  const problems = disagreements(route.payload, payload);
  if (problems.length > 0)
    throw new Error(`its type needs the overlay's \`fields\`: ${problems.join("; ")}`);
  return { "x-paging": paging, responses: envelope(payload, paging?.meta === "envelope") };
}

/** The `responses` of a route with no method. */
export function manifestResponses(route, note) {
  const schema = manifestSchema(route);
  return note("bare")
    ? success("Success", "application/json", { schema, "x-bare": true })
    : envelope(schema, false);
}
