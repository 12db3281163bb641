// The official package as the TypeScript checker sees it: its resources, methods and named types.
// Only declarations are read, never their comments.

import { createRequire } from "node:module";
import path from "node:path";
import ts from "typescript";

const require = createRequire(import.meta.url);
const dist = path.dirname(require.resolve("@agent-nexus/sdk"));
const index = path.join(dist, "index.d.ts");
const program = ts.createProgram([index], {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  module: ts.ModuleKind.ES2022,
  types: [],
});

export const checker = program.getTypeChecker();
export const { name: packageName, version } = require(path.join(dist, "..", "package.json"));

const statements = program
  .getSourceFiles()
  .filter((file) => path.resolve(file.fileName).startsWith(dist))
  .flatMap((file) => file.statements);

/** The package's interfaces and aliases, by name. */
export const declarations = new Map(
  statements
    .filter((node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node))
    .map((node) => [node.name.text, node]),
);

/** The names of those that a user of the package can import. */
export const exportedTypes = checker
  .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(index)))
  .map((symbol) => symbol.name)
  .filter((name) => declarations.has(name));

/** The group that a node belongs to: the name of its file, in snake_case. */
export function groupOf(node) {
  return path.basename(node.getSourceFile().fileName, ".d.ts").replaceAll("-", "_");
}

/** A type's fields, inherited ones first, without those that can hold no value. */
export function fieldsOf(type) {
  const inherited = (type.getBaseTypes() ?? []).flatMap(fieldsOf).map((field) => field.name);
  const names = new Set([...inherited, ...type.getProperties().map((symbol) => symbol.name)]);
  return [...names]
    .map((name) => type.getProperty(name))
    .map((symbol) => ({
      name: symbol.name,
      node: symbol.declarations[0].type,
      type: checker.getTypeOfSymbol(symbol).getNonNullableType(),
      required: !(symbol.flags & ts.SymbolFlags.Optional),
    }))
    .filter(
      ({ node }) =>
        ![ts.SyntaxKind.NeverKeyword, ts.SyntaxKind.UndefinedKeyword].includes(node.kind),
    );
}

const classes = new Map(
  statements.filter(ts.isClassDeclaration).map((node) => [node.name.text, node]),
);
const isPublic = (member) =>
  !(
    ts.getCombinedModifierFlags(member) &
    (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Static)
  );

function resourcesOf(owner, prefix) {
  return owner.members
    .filter((member) => ts.isPropertyDeclaration(member) && isPublic(member))
    .flatMap((member) => {
      const node = classes.get(member.type.getText());
      const resource = {
        name: prefix + member.name.text,
        className: node.name.text,
        group: groupOf(node),
      };
      resource.methods = node.members
        .filter((each) => ts.isMethodDeclaration(each) && isPublic(each))
        .map((each) => describeMethod(resource, each));
      return [resource, ...resourcesOf(node, `${resource.name}.`)];
    });
}

function describeMethod(resource, node) {
  return {
    resource,
    name: node.name.text,
    label: `${resource.name}.${node.name.text}`,
    returns: node.type,
    arguments: node.parameters.map((parameter) => ({
      name: parameter.name.text,
      node: parameter.type,
      type: checker.getTypeFromTypeNode(parameter.type),
      required: !parameter.questionToken,
    })),
  };
}

/** Every accessor of the client, nested ones included, with its methods. */
export const resources = resourcesOf(classes.get("NexusClient"), "");
