// The workloads in the official TypeScript SDK.
// With "cold" it makes one call. Else it reads "<workload> <times>" lines and answers CPU seconds.
import { createRequire } from "node:module";

const { NexusClient } = createRequire(new URL("../interop/", import.meta.url))("@agent-nexus/sdk");
const [baseUrl, mode] = process.argv.slice(2);
const client = new NexusClient({ apiKey: "benchmark", baseUrl });

const workloads = {
  async call() {
    await client.agents.get("a1");
    await client.agents.create({ firstName: "Support", lastName: "Bot", role: "Support" });
  },
  async page() {
    const { data } = await client.agents.list({ limit: 100 });
    return data.map((agent) => Object.values(agent));
  },
  async stream() {
    const deltas = [];
    const chunks = client.chat.stream("chunked-2000-5", { content: "Hi" }, { token: "benchmark" });
    for await (const chunk of chunks) if (chunk.type === "text-delta") deltas.push(chunk.delta);
    if (deltas.length !== 2000) throw new Error(`${deltas.length} deltas`);
  },
};

if (mode === "cold") {
  await client.agents.get("a1");
} else {
  const { createInterface } = await import("node:readline");
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, times] = line.split(" ");
    const started = process.cpuUsage();
    for (let done = 0; done < Number(times); done++) await workloads[name]();
    const { user, system } = process.cpuUsage(started);
    console.log((user + system) / 1e6);
  }
}
