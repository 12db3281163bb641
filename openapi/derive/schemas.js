// TypeScript types as JSON Schema, in the forms that openapi-python-client parses without loss.
//
// The walk follows the syntax, which alone keeps alias names and the order of an enum's values; the
// checker is asked for an object's fields, so `extends`, `&`, `Partial` and `Pick` come out flat.
// A `place` says where a type stands: its `owner` and `field`, and the `name` and `group` that an
// object found there would get.

import ts from "typescript";
import { finalName, memberName, pascal, singular } from "./names.js";
import { checker, declarations, fieldsOf, groupOf } from "./official.js";
import { lookup } from "./overlay.js";
import { numberSchema, stringSchema } from "./scalars.js";

const Kind = ts.SyntaxKind;
const NULL = { type: "null" };
const sources = new Map();

/** Every schema made so far, by name. */
export const components = new Map();

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const nameOf = (schema) => schema.$ref?.split("/").at(-1);

/** The schema that a reference or a second name stands for. */
export function resolve(schema) {
  if (schema.allOf) return resolve(schema.allOf[0]);
  return schema.$ref ? resolve(components.get(nameOf(schema))) : schema;
}

/** Adds a component, once for each `source`, and refers to it. The name is taken first, for recursion. */
export function define(name, group, source, build) {
  const owner = sources.get(name) ?? declarations.get(name) ?? source;
  if (owner !== source)
    throw new Error(`two types would be called ${name}; add one to the overlay's names`);
  if (!sources.has(name)) {
    sources.set(name, source);
    const schema = build();
    components.set(name, { ...(schema.$ref ? secondName(schema) : schema), "x-group": group });
  }
  return ref(name);
}

// Given a lone reference to an object, openapi-python-client builds the object twice and drops it.
const secondName = (target) => ({
  allOf: resolve(target).properties ? [target, { type: "object" }] : [target],
});

/** A reference to the official type of this name. */
export function named(name) {
  const node = declarations.get(name);
  if (!node) throw new Error(`the package declares no type ${name}`);
  const place = { name, owner: name, group: groupOf(node), isWhole: true };
  return define(name, place.group, node, () =>
    ts.isInterfaceDeclaration(node)
      ? objectSchema(checker.getTypeAtLocation(node), place)
      : schemaOf(node.type, place),
  );
}

/** The schema of a type as it is written. */
export function schemaOf(node, place) {
  switch (node.kind) {
    case Kind.UnknownKeyword:
      return {};
    case Kind.BooleanKeyword:
      return { type: "boolean" };
    case Kind.NumberKeyword:
      return numberSchema(place);
    case Kind.StringKeyword:
      return stringSchema(place);
    case Kind.LiteralType:
      return node.literal.kind === Kind.NullKeyword ? NULL : { const: JSON.parse(node.getText()) };
    case Kind.TemplateLiteralType:
      return node.head.text
        ? { type: "string", pattern: `^${node.head.text}` }
        : { type: "string" };
    case Kind.ParenthesizedType:
    case Kind.TypeOperator:
      return schemaOf(node.type, place);
    case Kind.IndexedAccessType:
      return { type: "string", enum: wordsOf(node) };
    case Kind.ArrayType:
      return arrayOf(node.elementType, place);
    case Kind.UnionType:
      return unionOf(node.types, place);
    case Kind.TypeReference:
      return referenceTo(node, place);
    case Kind.TypeLiteral:
    case Kind.IntersectionType:
      return inlineObject(checker.getTypeFromTypeNode(node), place);
    default:
      throw new Error(`no rule for the type ${node.getText()} in ${place.owner}`);
  }
}

const wordsOf = (node) => checker.getTypeFromTypeNode(node).types.map((member) => member.value);
const itemPlace = (place) => ({ ...place, name: singular(place.name), isWhole: false });
const arrayOf = (item, place) => ({ type: "array", items: schemaOf(item, itemPlace(place)) });
const mapOf = (values) => ({ type: "object", additionalProperties: values });

function referenceTo(node, place) {
  const [first, second] = node.typeArguments ?? [];
  switch (node.typeName.getText()) {
    case "Array":
      return arrayOf(first, place);
    case "Record":
      return mapOf(schemaOf(second, itemPlace(place)));
    case "Exclude": {
      const kept = wordsOf(node);
      return {
        type: "string",
        enum: resolve(schemaOf(first, place)).enum.filter((value) => kept.includes(value)),
      };
    }
    case "Partial":
    case "Pick":
      return first.typeName.getText() === "Record"
        ? schemaOf(first, place)
        : inlineObject(checker.getTypeFromTypeNode(node), place);
    default:
      return named(node.typeName.getText());
  }
}

function inlineObject(type, place) {
  if (type.isUnion()) {
    const tag = tagOf(type.types);
    return {
      anyOf: type.types.map((member) => inlineObject(member, memberPlace(member, tag, place))),
    };
  }
  // An object with an index signature holds the user's own keys, whatever else it declares.
  if (type.getStringIndexType()) return mapOf({});
  if (place.isWhole) return objectSchema(type, place);
  const name = finalName(place.name);
  return define(name, place.group, type, () => objectSchema(type, { ...place, name }));
}

function objectSchema(type, place) {
  const fields = fieldsOf(type).map((field) => ({ ...field, schema: fieldSchema(field, place) }));
  return objectOf(corrected(fields, place.name));
}

/** The schema of a field. An inherited one belongs to the interface that declares it. */
export function fieldSchema(field, place) {
  const declarer = field.node.parent.parent;
  const inherited = ts.isInterfaceDeclaration(declarer);
  const owner = inherited ? declarer.name.text : place.name;
  const group = inherited ? groupOf(declarer) : place.group;
  return schemaOf(field.node, {
    owner,
    group,
    field: field.name,
    name: owner + pascal(field.name),
  });
}

/** The fields with the overlay's corrections, which may also add one. */
function corrected(fields, owner) {
  const byName = new Map(fields.map((field) => [field.name, field]));
  for (const [name, change] of Object.entries(lookup("fields", owner) ?? {})) {
    byName.set(name, { name, ...byName.get(name), ...change });
  }
  return [...byName.values()];
}

/** An object schema from `{name, schema, required}` fields. */
export function objectOf(fields) {
  const required = fields.filter((field) => field.required).map((field) => field.name);
  return {
    type: "object",
    properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])),
    required: required.length > 0 ? required : undefined,
  };
}

function unionOf(nodes, place) {
  const typeOf = (node) => checker.getTypeFromTypeNode(node);
  const objects = nodes
    .map(typeOf)
    .filter((type) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
  const tag = tagOf(objects);
  const members = nodes.map((node) => schemaOf(node, memberPlace(typeOf(node), tag, place)));
  if (members.some((member) => Object.keys(member).length === 0)) return {};

  const isWord = (member) => typeof member.const === "string";
  const words = members.filter(isWord);
  const anyOf = [
    ...(words.length > 1 ? [{ type: "string", enum: words.map((word) => word.const) }] : words),
    ...members.filter((member) => !isWord(member) && member !== NULL),
    ...members.filter((member) => member === NULL),
  ];
  return anyOf.length === 1 ? anyOf[0] : { anyOf };
}

function memberPlace(type, tag, place) {
  const value = tag && tagValue(type, tag);
  return {
    ...place,
    isWhole: false,
    name: value === undefined ? place.name : memberName(place.name, value),
  };
}

/** The first field whose literal value differs in each of these objects. */
function tagOf(objects) {
  if (objects.length < 2) return undefined;
  const tellsApart = (name) => {
    const values = new Set(objects.map((type) => tagValue(type, name)));
    return values.size === objects.length && !values.has(undefined);
  };
  return objects[0]
    .getProperties()
    .map((symbol) => symbol.name)
    .find(tellsApart);
}

function tagValue(type, name) {
  const node = type.getProperty(name)?.declarations[0].type;
  if (node?.kind === Kind.TemplateLiteralType) return node.head.text;
  return node?.kind === Kind.LiteralType ? JSON.parse(node.getText()) : undefined;
}
