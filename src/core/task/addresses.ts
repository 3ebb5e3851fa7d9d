// Reads the `@name`s in a message or note. The ledger notifies by this rule, and the board shows it while one types.

import { grouped, nearest, unique } from "../../util/text/text.ts";

export interface Addresses {
  /** The known names that the text addresses. */
  names: string[];
  /** The first few that fit no name or several, each with those that it may stand for. */
  unknown: { typed: string; guesses: string[] }[];
}

const LONGEST_NAME = 100;

const UNKNOWN_REPORTED = 5;

/** A fenced block, which runs to the end if it is left open, or a span of code. */
const CODE = /^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|``[^`\n].{0,500}?``|`[^`\n]*`/gm;

/** An `@` within an email address, a URL or a version is none, and `\@` is a plain one. */
const AT = /(?<![\p{L}\p{N}@\\]|:\/\/\S{0,200})@(?=[^\s@])/gu;

/** Where a name can end: so `@bob's` and `@bob.` address bob, and `@bobby` and `@bob-2` do not. */
const NAME_END = /^(?![\p{L}\p{M}\p{N}]|[-_.:/]+[\p{L}\p{N}])/u;

const WORD = /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|[-_.:/]+(?=[\p{L}\p{N}]))*/u;

const folded = (name: string) => name.normalize().toLowerCase();

/** A name may be in any case, and its first word will do where no other name has that. Code is left out. */
export function addressesIn(text: string, known: readonly string[]): Addresses {
  const names = unique(known);
  const [spelt, beginning] = [grouped(names, folded), grouped(names, (name) => folded(name.split(" ")[0] ?? ""))];
  const lengths = [...new Set(names.map((name) => name.normalize().length))].sort((a, b) => b - a);
  const prose = text.normalize().replace(CODE, "\n");
  const [found, unknown] = [new Set<string>(), new Map<string, string[]>()];
  for (const { index } of prose.matchAll(AT)) {
    const rest = prose.slice(index + 1, index + 3 + LONGEST_NAME);
    const length = lengths.find(
      (end) => spelt(folded(rest.slice(0, end))).length > 0 && NAME_END.test(rest.slice(end)),
    );
    const whole = length === undefined ? undefined : rest.slice(0, length);
    const typed = whole ?? WORD.exec(rest)?.[0];
    if (typed === undefined) continue;
    const alike = (whole ? spelt : beginning)(folded(typed));
    const [name, other] = alike.includes(typed) ? [typed] : alike;
    if (name !== undefined && other === undefined) found.add(name);
    // A package such as @types/node is no slip.
    else if (unknown.size < UNKNOWN_REPORTED && !unknown.has(typed) && !isPackage(typed, beginning))
      unknown.set(typed, alike.length > 0 ? alike : [nearest(typed, names) ?? []].flat());
  }
  return { names: [...found], unknown: [...unknown].map(([typed, guesses]) => ({ typed, guesses })) };
}

const isPackage = (typed: string, beginning: (word: string) => string[]) =>
  typed.includes("/") && beginning(folded(typed.split("/")[0] ?? "")).length === 0;

export function describeUnknown({ typed, guesses }: Addresses["unknown"][number]): string {
  const guess = guesses.length > 0 ? ` Did you mean ${guesses.map((name) => `@${name}`).join(" or ")}?` : "";
  return `@${typed} reaches nobody.${guess}`;
}

/** What has been typed of a name that is still being written at the end of `text`. */
export function addressAtEnd(text: string): string | undefined {
  const end = text.slice(-LONGEST_NAME);
  const last = [...`${end}x`.matchAll(AT)].at(-1);
  return last && end.slice(last.index + 1);
}
