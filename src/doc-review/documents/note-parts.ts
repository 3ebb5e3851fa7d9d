import { sha256 } from "../../util/hash/hash.ts";
import { headingsOf, splitFrontMatter } from "../../util/markdown/markdown.ts";
import { parseYaml } from "./yaml.ts";

export interface Markdown {
  /** Empty where it has none, or one that does not parse. */
  meta: Record<string, unknown>;
  hasFrontMatter: boolean;
  /** Why its front matter does not parse. */
  flaw: string | undefined;
  /** What follows the front matter. */
  content: string;
}

export function parseMarkdown(text: string): Markdown {
  const { yaml, content } = splitFrontMatter(text);
  const plain = { meta: {}, hasFrontMatter: yaml !== undefined, flaw: undefined, content };
  const parsed = yaml === undefined ? { value: {} } : parseYaml(yaml);
  if ("problem" in parsed) return { ...plain, flaw: `${parsed.problem} in line ${parsed.line + 1}` };
  const meta = parsed.value ?? {};
  if (typeof meta !== "object" || Array.isArray(meta)) return { ...plain, flaw: "it is not a list of keys and values" };
  return { ...plain, meta: meta as Markdown["meta"] };
}

/** A value that may be one text or a list of them. */
export const textsIn = (value: unknown): string[] =>
  [value ?? []].flat().flatMap((item) => (typeof item === "string" && item.trim() ? item.trim() : []));

export const PARTS = ["body", "description", "title"] as const;

export type Part = (typeof PARTS)[number];

/** Splits a note into its parts. Together they hold all of its content, so that no edit goes unnoticed. */
export function partsOf({ meta, content }: Markdown): Record<Part, string> {
  const lines = content.split("\n").map((line) => line.trimEnd());
  const at = headingsOf(content).find(({ line }) => lines[line]?.startsWith("# "))?.line ?? -1;
  const body = lines.filter((line, index) => line !== "" && index !== at);
  return {
    title: lines[at]?.slice(2).trim() ?? textsIn(meta.title)[0] ?? body[0] ?? "",
    description: textsIn(meta.description).join("\n"),
    body: body.join("\n"),
  };
}

export function partsHash(parts: Record<Part, string>, watches: readonly Part[]): string {
  return sha256(watches.map((part) => `${part} ${parts[part].length}\n${parts[part]}\n`).join(""));
}

/** Each value is written as JSON, which is YAML too and many times quicker to read. */
export function withFrontMatter(meta: object, content: string): string {
  const lines = Object.entries(meta).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${JSON.stringify(value)}\n`,
  );
  return `---\n${lines.join("")}---\n\n${content}\n`;
}
