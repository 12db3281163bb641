// Prints, as JSON, the official manifest and every official method with sample calls and results.

import { createRequire } from "node:module";
import { NexusClient } from "@agent-nexus/sdk";
import { V1_RESPONSE_CONTRACT } from "@agent-nexus/sdk/v1-response-contract";
import ts from "typescript";
import { Sampler } from "./samples.js";

const entry = createRequire(import.meta.url)
  .resolve("@agent-nexus/sdk")
  .replace(/\.js$/, ".d.ts");
const program = ts.createProgram([entry], {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  types: [],
});
const checker = program.getTypeChecker();
const exported = checker.getExportsOfModule(
  checker.getSymbolAtLocation(program.getSourceFile(entry)),
);
const clientType = checker.getDeclaredTypeOfSymbol(
  exported.find((symbol) => symbol.name === NexusClient.name),
);

// Ids are plain, because the official SDK puts most of them into the path as they are. Every string
// of a result is a time, so that nothing here needs to know which of them we parse.
const awkward = (n) => `text ${n} a&b=c+d é`;
const plain = (n) => `value-${n}`;
const time = (n) => new Date(Date.UTC(2026, 0, 1, 0, 0, n)).toISOString();

/** The samples that `make` gives in each style, for as many variants as its unions need. */
function sampled(styles, make) {
  return styles.flatMap((style) => {
    const samples = [];
    for (let variant = 0, width = 1; variant < width; variant++) {
      const sampler = new Sampler(checker, { style, variant });
      samples.push({ style, ...make(sampler) });
      width = Math.max(width, sampler.width);
    }
    return samples;
  });
}

function callOf(signature, sampler) {
  const given = signature.parameters.map((symbol) => {
    const type = checker.getTypeOfSymbol(symbol);
    const isOptional = checker.isOptionalParameter(symbol.valueDeclaration);
    const isId = !isOptional && type.flags & ts.TypeFlags.String;
    sampler.text = isId || symbol.name === "auth" || symbol.name === "opts" ? plain : awkward;
    return [symbol.name, isOptional && !sampler.givesOptional ? undefined : sampler.value(type)];
  });
  return { arguments: Object.fromEntries(given) };
}

function describe(path, signature) {
  const returned = signature.getReturnType();
  const [result] = checker.getTypeArguments(returned);
  const isStream = returned.symbol.name === "AsyncGenerator";
  const kinds = { PageResponse: "page", Response: "raw", string: "text", void: "nothing" };
  const kind = isStream
    ? "stream"
    : (kinds[result.symbol?.name ?? checker.typeToString(result)] ?? "json");
  const resultOf = (sampler) => ({ value: Object.assign(sampler, { text: time }).value(result) });
  return {
    name: path,
    kind,
    parameters: signature.parameters.map((symbol) => symbol.name),
    calls: sampled(["minimal", "full", "null", "empty"], (sampler) => callOf(signature, sampler)),
    results: kind === "raw" ? [] : sampled(["minimal", "full", "null"], resultOf),
  };
}

function methodsOf(owner, prefix) {
  return owner.getProperties().flatMap((symbol) => {
    const flags = ts.getCombinedModifierFlags(symbol.valueDeclaration);
    if (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) return [];
    const type = checker.getTypeOfSymbol(symbol);
    const [signature] = type.getCallSignatures();
    return signature
      ? [describe(prefix + symbol.name, signature)]
      : methodsOf(type, `${prefix}${symbol.name}.`);
  });
}

console.log(
  JSON.stringify({
    routes: Object.values(V1_RESPONSE_CONTRACT),
    methods: methodsOf(clientType, ""),
  }),
);
