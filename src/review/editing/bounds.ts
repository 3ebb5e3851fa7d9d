import { fingerprint } from "../../core/hash.ts";
import { straightened } from "../../core/quotation.ts";
import { quoted } from "../../core/text.ts";
import { Rejection } from "../answer.ts";
import { linksOf, tokensOf } from "../links.ts";
import { parseMarkdown } from "../markdown.ts";

/** What one step may change. Whatever is not allowed here is held, whatever the step's instruction says. */
export interface Bounds {
  /** The keys of the front matter that may change. Without any, not a character of it may. */
  keys?: readonly string[];
  mayRetitle?: boolean;
  /** The notes to which a link may be added. */
  linkable?: readonly string[];
  /** Claims that stay word for word, if the text has them so. */
  defended?: readonly string[] | undefined;
  /** Where it is a heading of the text, nothing outside that section may change. */
  scope?: string | undefined;
}

/** A person's word that they have checked the text, which cannot hold for another. */
const ATTESTATION = /^user-verified:.*\n/m;

const flat = (text: string) => straightened(text).replace(/\s+/g, " ").trim();

function anatomyOf(text: string) {
  const { meta, flaw, content } = parseMarkdown(text);
  const frontMatter = text.slice(0, text.length - content.length).replace(ATTESTATION, "");
  const tokens = tokensOf(content);
  const textsOf = (...types: string[]): string[] =>
    tokens.flatMap((token) => (types.includes(token.type) && "text" in token ? token.text : []));
  const inline = textsOf("paragraph").concat(
    tokens.flatMap((token) =>
      token.type === "text" && token.tokens ? token.text : token.type === "table" ? token.raw : [],
    ),
  );
  return {
    meta,
    flaw,
    frontMatter,
    content,
    title: tokens.find((token) => token.type === "heading" && token.depth === 1)?.raw.trim(),
    targets: tokens.flatMap((token): string[] => ("href" in token ? [token.href] : [])),
    spans: [...textsOf("blockquote").map(flat), ...inline.flatMap(quotationsIn), ...textsOf("code")],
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
function aroundSection(content: string, heading: string): [string, string] | undefined {
  let [offset, start, depth] = [0, -1, 0];
  for (const token of tokensOf(content)) {
    if (token.type !== "heading") continue;
    const at = content.indexOf(token.raw, offset);
    if (at < 0) continue;
    if (start >= 0 && token.depth <= depth) return [content.slice(0, start), content.slice(at)];
    if (start < 0 && flat(token.text).toLowerCase() === flat(heading.replace(/^#+/, "")).toLowerCase())
      [start, depth] = [at, token.depth];
    offset = at + token.raw.length;
  }
  return start < 0 ? undefined : [content.slice(0, start), ""];
}

/** The edited text as it is to stand, or a `Rejection` that says which bound it breaks. */
export function withinBounds(path: string, text: string, edited: string, bounds: Bounds): string {
  const { keys = [], mayRetitle, linkable = [], defended = [], scope } = bounds;
  const [before, after] = [anatomyOf(text), anatomyOf(edited.trimEnd() + text.slice(text.trimEnd().length))];
  const hold = (isKept: unknown, breach: string) => {
    if (!isKept) throw new Rejection(breach);
  };
  const fixedOf = ({ meta }: typeof before) =>
    Object.entries(meta).filter(([key]) => ![...keys, "user-verified"].includes(key));
  const isSameButFor =
    keys.length > 0 &&
    !after.flaw &&
    !before.flaw &&
    before.frontMatter !== "" &&
    fingerprint(fixedOf(before)) === fingerprint(fixedOf(after));
  hold(
    before.frontMatter === after.frontMatter || isSameButFor,
    `it changes the front matter${keys.length > 0 ? ` beyond ${keys.join(" and ")}` : ""}`,
  );
  hold(after.content.trim(), "it leaves no text");
  hold(
    mayRetitle ? after.title || !before.title : before.title === after.title,
    mayRetitle ? "it drops the title" : "it changes the title",
  );

  const lost = before.targets.find((target) => !after.targets.includes(target));
  hold(lost === undefined, `it drops or changes the link to ${quoted(lost ?? "")}`);
  const mayLink = (target: string) =>
    linksOf({ path, text: `[note](<${target}>)` }).some((linked) => linkable.includes(linked));
  const added = after.targets.find((target) => !before.targets.includes(target) && !mayLink(target));
  hold(
    added === undefined,
    `it adds a link to ${quoted(added ?? "")}${linkable.length > 0 ? ", which is none of the other notes" : ""}`,
  );
  const altered = before.spans.find((span) => !after.spans.includes(span));
  hold(altered === undefined, `it drops or changes the quotation or code ${quoted(altered ?? "")}`);
  const claim = defended.find(
    (one) => flat(before.content).includes(flat(one)) && !flat(after.content).includes(flat(one)),
  );
  hold(claim === undefined, `it drops or changes the defended claim ${quoted(claim ?? "")}`);
  const [above = "", below = ""] = (scope && aroundSection(before.content, scope)) || [];
  hold(
    after.content.startsWith(above) && after.content.endsWith(below),
    `it changes something outside the section ${quoted(scope ?? "")}`,
  );

  const isSame = before.frontMatter === after.frontMatter && before.content === after.content;
  return isSame ? text : after.frontMatter + after.content;
}
