// Calls the official SDK on request: a line of JSON in, a line of JSON out. It speaks to loopback only.

import { createInterface } from "node:readline";
import { NexusClient } from "@agent-nexus/sdk";
import { V1_RESPONSE_CONTRACT } from "@agent-nexus/sdk/v1-response-contract";

/** Turns the notation of samples.js into real values. */
function revive(_, value) {
  if (value?.$file !== undefined) return new Blob([value.$file]);
  return value?.$object ?? value;
}

async function call({ options, name, parameters, arguments: given }, reports) {
  if (new URL(options.baseUrl).hostname !== "127.0.0.1") throw new Error("not a loopback URL");
  const client = new NexusClient({
    ...options,
    maxRetries: 0,
    responseContract: V1_RESPONSE_CONTRACT,
    onResponseContract: (report) => reports.push(report),
  });
  const path = name.split(".");
  const method = path.pop();
  const resource = path.reduce((owner, accessor) => owner[accessor], client);
  const result = await resource[method](...parameters.map((parameter) => given[parameter]));

  if (result instanceof Response) return result.text();
  if (!result?.[Symbol.asyncIterator]) return result;
  const events = [];
  for await (const event of result) events.push(event);
  return events;
}

for await (const line of createInterface({ input: process.stdin })) {
  const reports = [];
  const outcome = await call(JSON.parse(line, revive), reports).then(
    (result) => ({ result: result ?? null }),
    (error) => ({ error: `${error.name} ${error.status ?? ""}: ${error.message}` }),
  );
  console.log(JSON.stringify({ ...outcome, reports }));
}
