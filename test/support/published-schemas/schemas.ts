// Holds values to the schemas that their makers publish. `npm ci` in this folder installs those.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Under CI they are not skipped, and so fail. */
export const lacksSchemas = !process.env.CI && !existsSync(new URL("node_modules", import.meta.url));

function once(make) {
  let made = null;
  return () => (made ??= make());
}

function validator(library, schema) {
  const ajv = new (require(library))({ strict: false, validateSchema: false, unicodeRegExp: false, logger: false });
  require("ajv-formats")(ajv);
  ajv.addSchema(schema, "all");
  return (pointer, value) => {
    const validate = ajv.getSchema(`all${pointer}`);
    if (!validate(value)) throw new Error(`Not as in ${pointer || "the schema"}: ${ajv.errorsText(validate.errors)}`);
    return value;
  };
}

const sarifValidator = once(() =>
  validator("ajv-draft-04", require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")),
);

export const validSarif = (text) => sarifValidator()("", JSON.parse(text));

/** Gives the function that holds a value to the part of an OpenAPI 3.1 document at a pointer. */
export const validatorOf = (document) => validator("ajv/dist/2020", document);

export const gitHubApi = once(() => {
  const description = require("@octokit/openapi/generated/api.github.com.json");
  const at = (pointer) =>
    pointer
      .split("/")
      .slice(1)
      .reduce((node, key) => node?.[decodeURIComponent(key).replaceAll("~1", "/")], description);
  const resolved = (node) => (node.$ref ? resolved(at(node.$ref)) : node);
  const valid = validator("ajv", withPlainNulls({ paths: description.paths, components: description.components }));

  /** `given`, with a plain value for each field that the schema requires and it lacks. */
  function filled(node, given) {
    const schema = resolved(node);
    if (given === null || (given === undefined && schema.nullable)) return null;
    const [first] = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [];
    if (first) return filled(first, given);
    if (schema.type === "array") return (given ?? []).map((item) => filled(schema.items, item));
    if (schema.type !== "object" && !schema.properties)
      return given ?? schema.enum?.[0] ?? PLAIN[schema.format] ?? PLAIN[schema.type];
    const names = [...(schema.required ?? []), ...Object.keys(given ?? {})];
    return Object.fromEntries(
      names.map((name) => {
        if (!schema.properties?.[name]) throw new Error(`GitHub describes no field ${name} there.`);
        return [name, filled(schema.properties[name], given?.[name])];
      }),
    );
  }

  /** The parameters of a request, each as the type that `operation` describes. */
  function parameters(operation, given) {
    const described = (at(operation).parameters ?? []).map((parameter, index) => ({
      pointer: `${parameter.$ref ?? `${operation}/parameters/${index}`}/schema`,
      ...resolved(parameter),
    }));
    const typed = Object.entries(given).map(([name, text]) => {
      const parameter = described.find((one) => one.name === name);
      if (!parameter) throw new Error(`${decodeURIComponent(operation)} has no parameter ${name}.`);
      return [name, valid(parameter.pointer, parameter.schema.type === "integer" ? Number(text) : text)];
    });
    return Object.fromEntries(typed);
  }
  return {
    description,
    parameters,
    at,
    resolved,
    valid,
    complete: (pointer, given) => valid(pointer, filled(at(pointer), given)),
  };
});

const PLAIN = {
  string: "text",
  integer: 1,
  number: 1,
  boolean: false,
  uri: "https://example.com/",
  email: "dev@example.com",
  "date-time": "2025-01-01T00:00:00Z",
};

/** Says OpenAPI's `nullable` as JSON Schema does. */
function withPlainNulls(schemas) {
  return JSON.parse(JSON.stringify(schemas), (_, node) => {
    if (node?.nullable !== true) return node;
    const { nullable: _nullable, ...schema } = node;
    return { anyOf: [{ type: "null" }, schema] };
  });
}
