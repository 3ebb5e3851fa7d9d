import { straightened } from "../../util/markdown/find-passage.ts";
import { headingsOf, tokensOf } from "../../util/markdown/markdown.ts";
import { parseMarkdown } from "../documents/note-parts.ts";

// The parts of a text that an edit is held to.

export const flat = (text: string): string => straightened(text).replace(/\s+/g, " ").trim();

/** Front matter without these keys and the lines that their values run over. */
export function withoutKeys(frontMatter: string, keys: readonly string[]): string {
  return keys.reduce(
    (rest, key) => rest.replace(new RegExp(`^${key}:.*\\n(?:\\n*(?:[ \\t]|- ).*\\n)*`, "m"), ""),
    frontMatter,
  );
}

const TOML_FRONT_MATTER = /^\+\+\+\n(?:.*\n)*?\+\+\+\n/;

export type TextStructure = ReturnType<typeof structureOf>;

export function structureOf(text: string) {
  const { flaw, ...markdown } = parseMarkdown(text);
  const content = markdown.content.slice(markdown.hasFrontMatter ? 0 : TOML_FRONT_MATTER.exec(text)?.[0].length);
  const tokens = tokensOf(content);
  const textsOf = (...types: string[]): string[] =>
    tokens.flatMap((token) => (types.includes(token.type) && "text" in token ? token.text : []));
  const prose = [
    ...textsOf("paragraph", "html"),
    ...tokens.flatMap((token): string[] =>
      token.type === "table" || (token.type === "text" && token.tokens) || (token.type === "heading" && token.depth > 1)
        ? [token.raw]
        : [],
    ),
  ];
  const links = tokens.flatMap((token) =>
    "href" in token ? { label: "text" in token ? flat(token.text) : "", target: token.href as string } : [],
  );
  const otherTargets = prose.flatMap((block) =>
    [...block.matchAll(/\b(?:href|src)=["']?([^"'\s>]+)|\[\[([^\]|]+)/g)].map(
      ([, html, wiki]) => html ?? `[[${wiki}]]`,
    ),
  );
  return {
    flaw,
    meta: markdown.meta,
    frontMatter: text.slice(0, text.length - content.length),
    content,
    title: tokens.find((token) => token.type === "heading" && token.depth === 1)?.raw.trim(),
    links,
    targets: [...links.map(({ target }) => target), ...otherTargets],
    spans: [...textsOf("blockquote").map(flat), ...prose.flatMap(quotationsIn), ...textsOf("code")],
    inlineCode: textsOf("codespan").map(flat),
  };
}

/** Quotation marks in code, tags and links' titles open no quotation. */
function quotationsIn(paragraph: string): string[] {
  const masked = straightened(paragraph).replace(/`[^`]*`|<[^>]*>|\]\([^)]*\)/g, (code) => "_".repeat(code.length));
  return [...masked.matchAll(/"[^"]+"/g)].map(({ 0: span, index }) =>
    flat(paragraph.slice(index, index + span.length)),
  );
}

/** What stands before and after the section with this heading, or undefined if there is none. */
export function aroundSection(content: string, heading: string): [string, string] | undefined {
  const wanted = flat(heading.replace(/^#+/, "")).toLowerCase();
  const headings = headingsOf(content);
  const own = headings.find(({ text }) => flat(text).toLowerCase() === wanted);
  if (!own) return undefined;
  const next = headings.find(({ line, depth }) => line > own.line && depth <= own.depth);
  const lines = content.split(/(?<=\n)/);
  return [lines.slice(0, own.line).join(""), next ? lines.slice(next.line).join("") : ""];
}
