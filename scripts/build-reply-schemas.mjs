// Writes the JSON Schemas of a server's replies, from their types, so that the OpenAPI document cannot drift from the code.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { API, isUnionType, SymbolFlags, TypeFlags } from "typescript/sync";

const PRIMITIVES = [
  [TypeFlags.String | TypeFlags.TemplateLiteral, "string"],
  [TypeFlags.Number, "number"],
  [TypeFlags.Boolean, "boolean"],
  [TypeFlags.Null, "null"],
];

const isAbsent = ({ flags }) => Boolean(flags & (TypeFlags.Undefined | TypeFlags.Void | TypeFlags.Never));
const membersOf = (type) => (isUnionType(type) ? type.getTypes() : [type]);
const refTo = (name) => ({ $ref: `#/components/schemas/${name}` });

class Schemas {
  /** By name. A type that has a name in the source is described once, under that. */
  named = {};
  #names = new Map();
  #checker;

  constructor(checker) {
    this.#checker = checker;
  }

  of(type) {
    if (this.#names.has(type.id)) return refTo(this.#names.get(type.id));
    const name = this.#nameOf(type);
    if (name === undefined) return this.spelledOut(type);
    this.#names.set(type.id, name);
    // The name is taken first, since a type may hold itself.
    this.named[name] = {};
    this.named[name] = this.spelledOut(type);
    return refTo(name);
  }

  #nameOf(type) {
    if (!(type.flags & (TypeFlags.Object | TypeFlags.Union | TypeFlags.Intersection))) return undefined;
    const written = this.#checker.typeToString(type);
    if (!/^[A-Z]\w*$/.test(written)) return undefined;
    let name = written;
    for (let number = 2; name in this.named; number++) name = `${written}${number}`;
    return name;
  }

  spelledOut(type) {
    const { flags } = type;
    const primitive = PRIMITIVES.find(([mask]) => flags & mask);
    if (primitive) return { type: primitive[1] };
    if (flags & TypeFlags.Literal) return { enum: [type.value] };
    if (isUnionType(type)) return this.#anyOf(type.getTypes());
    if (!(flags & (TypeFlags.Object | TypeFlags.Intersection))) return {};
    const [index] = this.#checker.getIndexInfosOfType(type);
    if (this.#checker.isArrayLikeType(type)) return { type: "array", items: this.of(index.valueType) };
    return {
      type: "object",
      ...this.#fieldsOf(type),
      ...(index && { additionalProperties: this.of(index.valueType) }),
    };
  }

  #anyOf(members) {
    const schemas = members.filter((member) => !isAbsent(member)).map((member) => this.of(member));
    const values = schemas.flatMap((schema) => schema.enum ?? []);
    const isBoolean = values.includes(true) && values.includes(false);
    const others = values.filter((value) => !isBoolean || typeof value !== "boolean");
    const anyOf = [
      ...(others.length > 0 ? [{ enum: others }] : []),
      ...(isBoolean ? [{ type: "boolean" }] : []),
      ...schemas.filter((schema) => !schema.enum),
    ];
    return anyOf.length === 1 ? anyOf[0] : { anyOf };
  }

  #fieldsOf(type) {
    const [properties, required] = [{}, []];
    for (const field of this.#checker.getPropertiesOfType(type)) {
      const own = this.#checker.getTypeOfSymbol(field);
      const members = membersOf(own);
      if (members.every(isAbsent)) continue;
      const description = field.getDocumentationComment(this.#checker).replace(/\s+/g, " ");
      properties[field.name] = { ...this.of(own), ...(description && { description }) };
      // JSON leaves out what is undefined.
      const mayBeAbsent = members.some(isAbsent) || own.flags & (TypeFlags.Unknown | TypeFlags.Any);
      if (!(field.flags & SymbolFlags.Optional || mayBeAbsent)) required.push(field.name);
    }
    return { properties, ...(required.length > 0 && { required }) };
  }
}

export function buildReplySchemas() {
  const api = new API({ cwd: process.cwd() });
  try {
    const [{ checker, program }] = api.createSnapshot({ openProjects: [resolve("tsconfig.json")] }).getProjects();
    const source = checker.getSymbolAtLocation(program.getSourceFile(resolve("src/http/openapi.ts")));
    const table = checker.getDeclaredTypeOfSymbol(checker.getMemberInModuleExports(source, "Replies"));
    const schemas = new Schemas(checker);
    const replies = checker
      .getPropertiesOfType(table)
      .map((operation) => [`${operation.name}_reply`, schemas.spelledOut(checker.getTypeOfSymbol(operation))]);
    writeFileSync("dist/reply-schemas.json", JSON.stringify({ ...schemas.named, ...Object.fromEntries(replies) }));
  } finally {
    api.close();
  }
}
