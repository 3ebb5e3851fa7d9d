import { quoted } from "../../util/text/text.ts";
import { linksOf } from "../documents/note-links.ts";
import { textsIn } from "../documents/note-parts.ts";
import { Rejection } from "../model-answers/model-answers.ts";
import { aroundSection, flat, structureOf, type TextStructure, withoutKeys } from "./text-structure.ts";

/** What one step may change. Everything else must stay as it is, whatever the step's instruction says. */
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

/** Front matter in which a person says that they have checked the text. It is not true of an edited text. */
const ATTESTATION = "user-verified";

/** The placeholders that models write in place of text that they should have copied. */
const ELISION =
  /^[[(<!*_\s-]*(\.{3}|…).{0,80}$|^[[(<].{0,60}\b(unchanged|omitted|as before|the same)\b.{0,40}[\])>]$/gim;

export const holdsClaim = (text: string, claim: string): boolean =>
  flat(text).toLowerCase().includes(flat(claim).toLowerCase());

function hold(isKept: unknown, breach: string): void {
  if (!isKept) throw new Rejection(breach);
}

/** Calls `breach` with the first of these items, if there is one. */
function holdNone(offenders: readonly string[], breach: (offender: string) => string): void {
  hold(offenders.length === 0, breach(quoted(offenders[0] ?? "")));
}

const lacking = (these: readonly string[], among: readonly string[]) => these.filter((one) => !among.includes(one));

function holdLinks(path: string, before: TextStructure, after: TextStructure, linkable: readonly string[]): void {
  holdNone(lacking(before.targets, after.targets), (target) => `it drops or changes the link to ${target}`);
  const mayLink = (target: string) =>
    linksOf({ path, text: `[note](<${target}>)` }).some((linked) => linkable.includes(linked));
  const which = linkable.length > 0 ? ", which is none of the other notes" : "";
  holdNone(
    lacking(after.targets, before.targets).filter((target) => !mayLink(target)),
    (target) => `it adds a link to ${target}${which}`,
  );
  const isRedirected = ({ label, target }: TextStructure["links"][number]) => {
    const earlier = before.links.filter((link) => link.label === label);
    return label !== "" && earlier.length > 0 && !earlier.some((link) => link.target === target);
  };
  holdNone(
    after.links.filter(isRedirected).map(({ label }) => label),
    (label) => `it gives the link ${label} another target`,
  );
}

/** Returns the edited text to use, or throws a `Rejection` that says which bound it breaks. */
export function withinBounds(path: string, text: string, edited: string, bounds: Bounds): string {
  const { keys = [], mayRetitle, linkable = [], defended = [], scope } = bounds;
  const [lead = "", tail] = [/^\s*\n/.exec(text)?.[0], text.slice(text.trimEnd().length)];
  const [before, after] = [structureOf(text), structureOf(lead + edited.replace(/^\s*\n/, "").trimEnd() + tail)];
  const isSameButFor = (keys: readonly string[]) =>
    withoutKeys(before.frontMatter, keys) === withoutKeys(after.frontMatter, keys);
  hold(
    isSameButFor([...keys, ATTESTATION]),
    `it changes the front matter${keys.length > 0 ? ` beyond ${keys.join(" and ")}` : ""}`,
  );
  hold(!after.flaw, `its front matter does not parse (${after.flaw})`);
  holdNone(
    keys.filter((key) => textsIn(before.meta[key]).length > 0 && textsIn(after.meta[key]).length === 0),
    (key) => `it leaves the front matter without its ${key}`,
  );
  hold(after.content.trim(), "it leaves no text");
  holdNone(
    lacking(after.content.match(ELISION) ?? [], before.content.match(ELISION) ?? []),
    (line) => `${line} stands for text that must be given in full`,
  );
  hold(
    mayRetitle ? after.title || !before.title : before.title === after.title,
    mayRetitle ? "it drops the title" : "it changes the title",
  );
  holdLinks(path, before, after, linkable);
  holdNone(lacking(before.spans, after.spans), (span) => `it drops or changes the quotation or code ${span}`);
  holdNone(
    lacking(after.inlineCode, before.inlineCode).filter((code) => !flat(before.content).includes(code)),
    (code) => `the code ${code} was not in the note`,
  );
  holdNone(
    defended.filter((claim) => holdsClaim(before.content, claim) && !holdsClaim(after.content, claim)),
    (claim) => `it drops or changes the defended claim ${claim}`,
  );
  const [above = "", below = ""] = (scope && aroundSection(before.content, scope)) || [];
  hold(
    after.content.startsWith(above) && after.content.endsWith(below),
    `it changes something outside the section ${quoted(scope ?? "")}`,
  );

  return isSameButFor([ATTESTATION]) && before.content === after.content
    ? text
    : withoutKeys(after.frontMatter, [ATTESTATION]) + after.content;
}
