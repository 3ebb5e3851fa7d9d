import { posix } from "node:path";
import { quoted } from "../../util/text/text.ts";
import { isLabelOnly, typeSpecOf } from "../criteria/conformance.ts";
import type { Criterion } from "../criteria/criteria.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { parseMarkdown } from "../documents/note-parts.ts";
import type { Note } from "../documents/reviewed-note.ts";

export interface DeclaredSchema {
  /** The file that holds it. */
  path: string;
  /** Set where it stands in that file's front matter. */
  inline?: object;
}

/** The JSON Schemas that a note names as `$schema`, and the spec of its type as `schema`. `unusable` says why one cannot be had. */
export function declaredSchemas(fileCache: FileCache, note: Note): { schemas: DeclaredSchema[]; unusable: string[] } {
  const spec = typeSpecOf(fileCache, note);
  function schemaIn(file: string, value: unknown): (DeclaredSchema | string)[] {
    if (value === undefined || value === null) return [];
    if (typeof value === "object") return [{ path: file, inline: value }];
    const given = String(value);
    if (/^[a-z][a-z\d+.-]*:\/\//i.test(given) || !/\.(json|ya?ml)$/i.test(given))
      return [`${file} names ${quoted(given)}, which is no file of JSON or YAML in the project`];
    const [near, far] = [posix.join(posix.dirname(file), given), posix.join(".", given)];
    const places = /^\.\.?\//.test(given) ? [near] : [far, near, posix.join("kb", given)];
    return [{ path: places.find((path) => fileCache.read(path).text !== undefined) ?? places[0] ?? near }];
  }
  function schemaOfSpec({ identity, text }: Criterion): (DeclaredSchema | string)[] {
    const { meta, flaw } = parseMarkdown(text);
    return flaw ? [`the front matter of ${identity} does not parse (${flaw})`] : schemaIn(identity, meta.schema);
  }
  const found = [
    ...schemaIn(note.path, note.markdown.meta.$schema),
    ...(typeof spec === "object" ? schemaOfSpec(spec) : []),
    ...(typeof spec === "string" && !isLabelOnly(fileCache, note) ? [spec] : []),
  ];
  return {
    schemas: found.filter((one) => typeof one === "object"),
    unusable: found.filter((one) => typeof one === "string"),
  };
}
