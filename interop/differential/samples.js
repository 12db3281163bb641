// Values of the official TypeScript types. This shares nothing with openapi/derive, so that a mistake
// in our spec cannot hide here too.
//
// A typed object is written `{$object: fields}`, since Python spells its keys in snake_case, and a
// file `{$file: content}`. Everything else is plain JSON.

import ts from "typescript";

const Flags = ts.TypeFlags;
const FREE_FORM = { userKey: { innerKey: [1, null], inner_key: "x" }, user_key: true };

/**
 * Makes values in one style: `minimal` has only what is required, `full` everything, `null` a null
 * wherever one is allowed, and `empty` false, 0, "" or [] in each optional field. Each union gives
 * its member number `variant`; `width` then tells how many variants it takes to see them all.
 */
export class Sampler {
  width = 1;
  // Numbers start high, so that one taken as a timeout in milliseconds leaves time for a response.
  #count = 60_000;
  #open = [];

  constructor(checker, { style, variant, text }) {
    Object.assign(this, { checker, style, variant, text });
  }

  /** Whether an optional field or argument is given. */
  get givesOptional() {
    return this.style !== "minimal";
  }

  value(type, { isOptional = false } = {}) {
    const { checker } = this;
    const members = (type.isUnion() ? type.types : [type]).filter(
      (each) => !(each.flags & Flags.VoidLike),
    );
    const isNull = (each) => each.flags & (Flags.Null | Flags.Unknown);
    if (this.style === "null" && members.some(isNull)) return null;

    const choices = members.filter((each) => !(each.flags & (Flags.Null | Flags.Never)));
    if (choices.length === 0) return members.some(isNull) ? null : undefined;
    // An enum's values all take the same path, so they add no variants.
    this.width = Math.max(this.width, choices.filter((each) => !each.isStringLiteral()).length);
    const chosen = choices[this.variant % choices.length];
    const isEmpty = isOptional && this.style === "empty";

    if (chosen.flags & Flags.Unknown) return FREE_FORM;
    if (type.getNonNullableType().flags & Flags.Boolean) return !isEmpty;
    if (chosen.flags & Flags.BooleanLiteral) return chosen === checker.getTrueType();
    if (chosen.isLiteral()) return chosen.value;
    if (chosen.flags & Flags.TemplateLiteral) return chosen.texts.join("x");
    if (chosen.flags & Flags.Number) return isEmpty ? 0 : ++this.#count;
    if (chosen.flags & Flags.String) return isEmpty ? "" : this.text(++this.#count);
    if (["Blob", "File"].includes(chosen.symbol?.name))
      return { $file: `content\r\n${++this.#count} é` };
    if (chosen.getCallSignatures().length > 0) return undefined;
    if (checker.isArrayType(chosen))
      return isEmpty ? [] : this.#items(checker.getTypeArguments(chosen)[0]);
    return this.#object(chosen);
  }

  #items(type) {
    const depth = this.#open.filter((each) => each === type).length;
    return depth > 1 ? [] : [this.value(type), this.value(type)];
  }

  #object(type) {
    const values = type.getStringIndexType();
    const isMap = values || /Record</.test(this.checker.typeToString(type).split("{")[0]);
    const fields = {};
    this.#open.push(type);
    for (const symbol of type.getProperties()) {
      const isOptional = Boolean(symbol.flags & ts.SymbolFlags.Optional);
      if (isOptional && !this.givesOptional) continue;
      fields[symbol.name] = this.value(this.checker.getTypeOfSymbol(symbol), { isOptional });
    }
    if (values)
      Object.assign(fields, { userKey: this.value(values), user_key: this.value(values) });
    this.#open.pop();
    return isMap ? fields : { $object: fields };
  }
}
