import { join, posix } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { AnySchemaObject, ErrorObject, ValidateFunction } from "ajv/dist/core.js";
import formats from "ajv-formats";
import { messageOf, VouchError } from "../../core/errors/errors.ts";
import { pathFrom } from "../../system/files/files.ts";
import { headingsOf, tokensOf } from "../../util/markdown/markdown.ts";
import { unique } from "../../util/text/text.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { type Markdown, parseMarkdown } from "../documents/note-parts.ts";
import { parseYaml } from "../documents/yaml.ts";
import type { DeclaredSchema } from "./declared-schemas.ts";
import type { Failure } from "./failures.ts";

/** A reference to a schema on the web, which Vouch does not fetch. */
class RemoteReference extends Error {}

/** Returns the function that lists a text's failures, or else why there is none. A schema that is at fault is refused. */
export async function compile(
  fileCache: FileCache,
  { path, inline }: DeclaredSchema,
): Promise<((text: string) => Failure[]) | string> {
  const { root } = fileCache.layout;
  const loaded: AnySchemaObject[] = [];
  /** The drafts before 2020 differ from it in `items`. */
  let isOlder: boolean | undefined;
  /** The folder that each `$id` on the web stands for, so that a reference beside it leads to the file beside it. */
  const folders = new Map<string, string>();
  function load(file: string, given?: object): AnySchemaObject {
    // Ajv would fetch the draft that `$schema` names.
    const { $schema: draft = "", $id = "", ...rest }: AnySchemaObject = given ?? schemaAt(fileCache, file);
    const schema = { ...rest, $id: new URL($id, pathToFileURL(join(root, file))).href };
    isOlder ??= /draft-0|2019/.test(draft);
    folders.set(schema.$id.replace(/[^/]*$/, ""), posix.dirname(file));
    loaded.push(schema);
    return schema;
  }
  async function loadSchema(uri: string): Promise<AnySchemaObject> {
    if (uri.startsWith("file:")) return load(pathFrom(root, fileURLToPath(uri)));
    const [base, folder] = [...folders].find(([base]) => base !== "" && uri.startsWith(base)) ?? [];
    if (base === undefined || folder === undefined)
      throw new RemoteReference(`${path} refers to ${uri}, which is not fetched`);
    return load(posix.join(folder, decodeURIComponent(uri.slice(base.length))));
  }

  let validate: ValidateFunction;
  try {
    const schema = load(path, inline);
    const options = { allErrors: true, verbose: true, strict: false, validateSchema: false, logger: false } as const;
    const ajv = new (isOlder ? Ajv2019 : Ajv2020)({ ...options, loadSchema });
    formats.default(ajv);
    validate = await ajv.compileAsync(schema);
  } catch (error) {
    if (error instanceof RemoteReference) return error.message;
    const hint = "Mend it, since no edit can be checked against it.";
    throw new VouchError("invalid_config", `The schema ${path} cannot be used: ${messageOf(error)}.`, hint);
  }
  const isOfDocument = loaded.some(describesDocument);
  return (text) => {
    const markdown = parseMarkdown(text);
    // `$schema` belongs to the file, and a schema that forbids further keys does not mean it.
    const { $schema: _, ...meta } = markdown.meta;
    validate(isOfDocument ? documentOf(markdown) : meta);
    return (validate.errors ?? []).filter(isFailure).map(failureOf);
  };
}

function schemaAt(fileCache: FileCache, file: string): object {
  const reading = fileCache.read(file);
  if (reading.text === undefined) throw new Error(`${file} ${reading.why}`);
  const parsed = parseYaml(reading.text);
  if ("problem" in parsed) throw new Error(`${parsed.problem} in line ${parsed.line} of ${file}`);
  if (typeof parsed.value === "object" && parsed.value && !Array.isArray(parsed.value)) return parsed.value;
  throw new Error(`${file} is not a list of keys and values`);
}

/** Whether it is of the whole note, as Commonplace's schemas are, and not of the front matter. */
function describesDocument({ properties, required, allOf }: AnySchemaObject): boolean {
  const keys = [...Object.keys(properties ?? {}), ...(required ?? [])];
  return keys.includes("frontmatter") || keys.includes("headings") || (allOf ?? []).some(describesDocument);
}

function documentOf({ meta, hasFrontMatter, content }: Markdown): object {
  const tokens = tokensOf(content);
  const prose = tokens.flatMap((token) => (token.type === "text" && !token.tokens ? token.raw : []));
  return {
    frontmatter: hasFrontMatter ? meta : null,
    body: content,
    headings: headingsOf(content).map(({ depth, text }) => `${"#".repeat(depth)} ${text}`),
    links: tokens.flatMap((token): string[] => (token.type === "link" || token.type === "image" ? [token.href] : [])),
    body_dates: unique(prose.join(" ").match(/\b\d{4}-\d\d-\d\d\b/g) ?? []),
  };
}

/** Ajv also lists each item or branch that did not match, and each `if` whose `then` failed. Those only explain another error. */
const isFailure = ({ keyword, schemaPath, parentSchema }: ErrorObject) =>
  keyword !== "if" && !/\/(contains|(any|one)Of\/\d+)\//.test(schemaPath) && parentSchema?.severity !== "warn";

function failureOf({ instancePath, schemaPath, keyword, params, schema, message }: ErrorObject): Failure {
  const place = instancePath.slice(1).replaceAll("/", ".") || "it";
  const detail = ["contains", "const", "enum", "not"].includes(keyword) ? `: ${JSON.stringify(schema)}` : "";
  return {
    identity: JSON.stringify([instancePath.replace(/\/\d+/g, ""), schemaPath, params, detail]),
    message: `${place} ${message}${detail}`,
  };
}
