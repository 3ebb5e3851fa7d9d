export interface Failure {
  /** The same for the same fault in another text, wherever it has moved. */
  identity: string;
  message: string;
}

/** The messages of the failures that `after` has more of than `before`. */
export function addedTo(before: readonly Failure[], after: readonly Failure[]): string[] {
  const left = before.map(({ identity }) => identity);
  return after.flatMap(({ identity, message }) => {
    const at = left.indexOf(identity);
    if (at >= 0) left.splice(at, 1);
    return at < 0 ? message : [];
  });
}

const LABEL = /^\W*(?:(pass(?:ed)?|ok|info|warn(?:ing)?s?)|fail(?:ed|ures?)?|errors?)\b/i;

/** A numbered line of the note, shown around a complaint. */
const CODE_FRAME = /^[> ]*\d+ +[|│](?! .* [|│]$)/;

const QUOTATION = /".+?"(?!\w)|(?<!\w)'.+?'(?!\w)|`.+?`|“.+?”/g;

/** Several words of the note. A single one may be the name of what is wrong, such as a key. */
function isExcerpt(note: string, words: string): boolean {
  const bare = words.replace(/^(\.{3}|…)|(\.{3}|…)$/g, "").trim();
  return bare.includes(" ") && note.includes(bare);
}

/** Less what changes with any edit nearby: excerpts, line numbers, timings, and counts with their plurals. */
const identityOf = (message: string, note: string): string =>
  message
    .replace(QUOTATION, (whole) => (isExcerpt(note, whole.slice(1, -1)) ? '""' : whole))
    .replace(/(?<=\d \p{L}+)s\b/gu, "")
    .replace(/\([^()]*\d[^()]*\)|\d+/g, "")
    .replace(/\s+/g, " ");

/**
 * The lines of a failed validator's output on a note, less those of a code frame, and those that it labels as harmless,
 * by their first word or under a heading.
 */
export function failuresInOutput(lines: readonly string[], note: string): Failure[] {
  let isHarmlessList = false;
  return lines.flatMap((line) => {
    const [message, [label, harmless] = []] = [line.trim(), LABEL.exec(line) ?? undefined];
    const isItem = /^(\s|[-*] )/.test(line);
    if (!isItem) isHarmlessList = harmless !== undefined && message === `${label}:`;
    if (harmless || (isHarmlessList && !label) || !/\p{L}/u.test(message)) return [];
    if (CODE_FRAME.test(message)) return [];
    // A line of the note by itself may be the whole complaint, so their number counts.
    return { identity: isExcerpt(note, message) ? "" : identityOf(message, note), message };
  });
}
