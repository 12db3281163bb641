// Calls an official method with marker arguments to see where each one goes; types alone do not say.
// The client's `fetch` only records, so nothing is sent. A marker that cannot be traced is an error.

import { NexusClient } from "@agent-nexus/sdk";
import { checker, fieldsOf } from "./official.js";

const ORIGIN = "http://127.0.0.1";
const PREFIX = "/api/public/v1";
const CREDENTIAL_HEADER = "x-chat-session-token";
const OWN_HEADERS = ["api-key", "Accept", "Content-Type", CREDENTIAL_HEADER];

/** What a method sends: its verb, deadline and credential, and the place of each argument. */
export async function record(method) {
  const inputs = [];
  const values = method.arguments.map((argument) => mark(argument, inputs));
  const { url, init, seconds } = await send(method, values);

  const take = (value) => {
    const index = inputs.findIndex((input) => input.marker === value);
    return index < 0 ? undefined : inputs.splice(index, 1)[0];
  };
  const recorded = {
    verb: init.method,
    seconds,
    usesToken: take(init.headers[CREDENTIAL_HEADER]) !== undefined,
    segments: url.pathname
      .slice(PREFIX.length + 1)
      .split("/")
      .map((text) => take(text) ?? text),
    headers: Object.entries(init.headers)
      .filter(([key]) => !OWN_HEADERS.includes(key))
      .map(([key, value]) => ({ ...take(value), key })),
    ...traceBody(init.body, method, values, inputs, take),
    query: traceQuery(url.searchParams, inputs, take),
  };
  if (inputs.length > 0)
    throw new Error(`cannot tell where ${inputs.map((input) => input.name)} goes`);
  return recorded;
}

/** A value for one argument. Each piece that must be traced is added to `inputs`. */
function mark(argument, inputs) {
  const { type, name } = argument;
  const text = checker.typeToString(type);
  const marker = (input, suffix = "") => {
    inputs.push({ ...input, argument, marker: `marker${inputs.length}${suffix}` });
    return inputs.at(-1).marker;
  };
  // File names stay out, so that the name a method falls back on shows.
  if (name === "fileName") return undefined;
  if (text.startsWith("Blob")) return new Blob([]);
  if (name === "files") return [{ file: new Blob([]) }];
  if (checker.isArrayType(type)) return marker(argument, ",second").split(",");

  const members = type.isUnion() ? type.types : [type];
  if (members.some(isScalar)) return marker(argument);
  if (type.getStringIndexType()) return { key: marker(argument) };
  const fields = new Map(members.flatMap(fieldsOf).map((field) => [field.name, field]));
  const data = [...fields.values()].filter((field) => field.type.getCallSignatures().length === 0);
  return Object.fromEntries(data.map((field) => [field.name, marker(field)]));
}

function isScalar(type) {
  return [checker.getStringType(), checker.getNumberType()].some((scalar) =>
    checker.isTypeAssignableTo(type, scalar),
  );
}

async function send(method, values) {
  const requests = [];
  let seconds;
  const client = new NexusClient({
    apiKey: "key",
    baseUrl: ORIGIN,
    organizationId: "",
    fetch: async (url, init) => {
      requests.push({ url: new URL(url), init });
      return Response.json({ success: true, data: {} });
    },
  });
  const resource = method.resource.name.split(".").reduce((owner, name) => owner[name], client);
  const deadlineFor = resource.http.deadlineFor.bind(resource.http);
  resource.http.deadlineFor = (options) => {
    seconds = deadlineFor(options) / 1000;
    return deadlineFor({});
  };

  const result = await resource[method.name](...values);
  if (result?.[Symbol.asyncIterator]) await result.next();
  if (requests.length !== 1) throw new Error(`it made ${requests.length} requests`);
  return { ...requests[0], seconds };
}

/** A JSON body is one whole argument, or one argument under a key; a form is traced part by part. */
function traceBody(body, method, values, inputs, take) {
  if (body === undefined) return {};
  if (body instanceof FormData)
    return { parts: [...body].map((part) => tracePart(part, method, take)) };

  const sent = JSON.parse(body);
  const holding = (json) =>
    method.arguments.find((_, index) => JSON.stringify(values[index]) === JSON.stringify(json));
  const [key] = Object.keys(sent);
  const json = holding(sent) ? { argument: holding(sent) } : { argument: holding(sent[key]), key };
  if (!json.argument) throw new Error(`its body, ${body}, is none of its arguments`);
  inputs.filter((input) => input.argument === json.argument).forEach((input) => take(input.marker));
  return { json };
}

function tracePart([key, value], method, take) {
  if (value instanceof Blob) {
    const { required, type } = method.arguments.find((argument) => argument.name === key);
    const fileName = value.name === "blob" ? undefined : value.name;
    const needsName = method.arguments.some(
      (argument) => argument.name === "fileName" && argument.required,
    );
    return { key, required, isFile: true, many: checker.isArrayType(type), fileName, needsName };
  }
  const input = take(value);
  return input ? { ...input, key } : { ...take(JSON.parse(value).key), key, isJson: true };
}

/** A query value that is no marker is a flag's: the boolean input that showed up nowhere else. */
function traceQuery(params, inputs, take) {
  const traced = [...params].map(([key, value]) => ({ key, value, input: take(value) }));
  return traced.map(({ key, value, input }) => {
    if (input) return { ...input, key, joined: value.includes(",") };
    const flags = inputs.filter(
      (each) => each.type && checker.typeToString(each.type) === "boolean",
    );
    if (flags.length !== 1)
      throw new Error(`cannot tell what sets the query value ${key}=${value}`);
    return { ...take(flags[0].marker), key, flag: value };
  });
}
