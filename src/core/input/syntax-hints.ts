type Syntax = "json" | "toml" | "yaml";

/** Spaces that look like any other and that no syntax takes for one. Text from a web page or a word processor has them. */
export const ODD_SPACE = /[\u00a0\u2007\u202f\u200b\u3000]/;

export const ODD_SPACE_HINT = "It has a no-break or invisible space, as pasted text often does. Type that space again.";

const SLIPS: { sign: RegExp; hint: string; only?: Syntax }[] = [
  { sign: /^(?!\s*\S)/, hint: "It is empty." },
  { sign: /^\s*(```|~~~)/, hint: "It is wrapped in a Markdown fence. Remove its first and last line." },
  { sign: ODD_SPACE, hint: ODD_SPACE_HINT },
  { sign: /[“”‘]/, hint: "It has curly quotation marks, where straight ones are needed." },
  { sign: /^ *\t/m, hint: "It is indented with a tab. Use spaces.", only: "yaml" },
  { sign: /\/[/*]|^ *#/m, hint: "JSON has no comments. Remove them.", only: "json" },
  { sign: /,\s*[\]}]/, hint: "JSON takes no comma before a closing bracket.", only: "json" },
  { sign: /\b(NaN|Infinity|None|undefined)\b/, hint: "JSON has no such value. Write null, or a string.", only: "json" },
];

/** For a text that does not parse: the likely cause, where it is one that a parser's own message hides. */
export function syntaxHint(text: string, syntax: Syntax): string | undefined {
  // Inside a string, all of these are just text.
  const bare = text.replace(/"(?:[^"\\\n]|\\.){0,2000}"/g, '""');
  return SLIPS.find(({ sign, only = syntax }) => only === syntax && sign.test(bare))?.hint;
}
