// One OpenAPI operation for each route of the manifest. The first method that calls a route shapes its
// operation; a later one only adds an entry to `x-methods`.

import { routeOf } from "./manifest.js";
import { demand, lookup, namesUnder } from "./overlay.js";
import { record } from "./record.js";
import { bodyOf, fixedPathOf, parametersOf, queryTypeOf } from "./requests.js";
import { manifestResponses, resultOf } from "./responses.js";
import { named, nameOf } from "./schemas.js";

const DEFAULT_SECONDS = 30;

/** The operations made so far, by route. */
export const operations = new Map();

/** Adds a method to its route's operation. */
export async function addMethod(method) {
  const { group, name: resource } = method.resource;
  const note = (key) => lookup(group, "methods", method.name, key);
  const isWaiter = namesUnder(group, "waiters").some(
    (name) => lookup(group, "waiters", name).official === method.name,
  );
  if (isWaiter || note("leftOut")) return;

  const recorded = await record(method);
  const route = routeOf(recorded);
  const parameters = parametersOf(method, recorded, route);
  const body = bodyOf(method, recorded);
  const entry = {
    resource,
    name: method.name,
    summary: demand(group, "methods", method.name, "summary"),
    warning: note("warning"),
    query: recorded.query.map((input) => input.key),
    queryType: queryTypeOf(method, recorded),
    body: body && nameOf(body.schema),
    fixedPath: fixedPathOf(recorded, route),
    handWritten: note("handWritten"),
  };

  // The overlay's `main` lets a later method shape the operation instead.
  const earlier = operations.get(route);
  if (earlier && !note("main")) {
    earlier["x-methods"].push(entry);
    return;
  }
  operations.set(route, {
    operationId: route.name,
    tags: [resource],
    summary: entry.summary,
    "x-methods": [entry, ...(earlier?.["x-methods"] ?? [])],
    "x-deadline": note("deadline") ?? recordedDeadline(recorded),
    "x-repeatable": note("repeatable"),
    security: recorded.usesToken ? [{ chatSessionToken: [] }] : undefined,
    parameters,
    requestBody: body && {
      required: true,
      content: { [body.mediaType]: { schema: body.schema, encoding: body.encoding } },
    },
    ...resultOf(method, route, note),
  });
}

function recordedDeadline({ seconds }) {
  if (Number.isNaN(seconds))
    throw new Error("its deadline depends on an argument, so its overlay entry needs `deadline`");
  return seconds === DEFAULT_SECONDS ? undefined : { seconds };
}

/** Lists a resource's waiters on the operations that they poll. */
export function addWaiters({ group, name: resource }) {
  for (const name of namesUnder(group, "waiters")) {
    const waiter = { resource, name, ...lookup(group, "waiters", name) };
    const isPolled = (entry) => entry.resource === resource && entry.name === waiter.polls;
    const operation = [...operations.values()].find((each) => each["x-methods"].some(isPolled));
    if (!operation || !waiter.summary)
      throw new Error(`the waiter ${name} needs a summary and a method to poll`);
    if (waiter.result) named(waiter.result);
    (operation["x-waiters"] ??= []).push(waiter);
  }
}

/** Adds the operation of a route that no method calls. Its query and body are not published. */
export function addBareRoute(route) {
  const key = `${route.verb} ${route.path}`;
  operations.set(route, {
    operationId: route.name,
    tags: ["other"],
    summary: demand("other", "routes", key, "summary"),
    "x-methods": [],
    parameters: route.segments
      .filter((segment) => segment.parameter)
      .map((segment) => ({
        name: segment.parameter,
        in: "path",
        required: true,
        schema: { type: "string" },
      })),
    responses: manifestResponses(route, (name) => lookup("other", "routes", key, name)),
  });
}
