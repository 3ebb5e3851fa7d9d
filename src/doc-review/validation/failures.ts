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

/** The lines of a failed validator's output, less those that it labels as harmless, by their first word or under a heading. */
export function failuresInOutput(lines: readonly string[]): Failure[] {
  let isHarmlessList = false;
  return lines.flatMap((line) => {
    const [message, [label, harmless] = []] = [line.trim(), LABEL.exec(line) ?? undefined];
    const isItem = /^(\s|[-*] )/.test(line);
    if (!isItem) isHarmlessList = harmless !== undefined && message === `${label}:`;
    if (harmless || (isHarmlessList && !label) || !/\p{L}/u.test(message)) return [];
    // Line numbers, counts and timings change with any edit.
    const identity = message.replace(/\([^()]*\d[^()]*\)|\d+/g, "").replace(/\s+/g, " ");
    return { identity, message };
  });
}
