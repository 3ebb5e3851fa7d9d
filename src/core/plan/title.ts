// Takes apart the line that names a task: its box, number, tags and marks.

import { NUMBERED, translationsOf } from "./languages.ts";

export type Mark = "open" | "doing" | "done" | "cancelled";

export interface Title {
  id: string | null;
  title: string;
  labels: string[];
  hasBox: boolean;
  /** Undefined where the line says nothing of it. */
  mark: Mark | undefined;
}

/** Kiro writes `[-]` for work in progress, and a star after the box for optional work. */
export const BOX = /^\[([ xX✓✔✅~/>!?-]?)\](\\?\*(?!\S))?(?![([:])\s*/u;

const NUMBER = String.raw`\d{1,4}[a-z]?(?:\.\d{1,4}[a-z]?){0,4}`;

const KINDS = `phase|stage|milestone|sprint|wave|epic|week|day|task|step|user story|story|${translationsOf("phase")}|${translationsOf("step")}`;

const UNITS =
  "[x×%s]|ms|secs?|seconds?|mins?|minutes?|hours?|days?|times|million|[kKMGT]i?B|[kMG]?Hz|px|r?em|[mck]m|kg";

const IDS = [
  new RegExp(
    String.raw`^((?:${KINDS})(?:[ -]?${NUMBER}|[ -](?:[A-Z]\d{1,3}|(?:[A-Z]|[IVX]{1,4})(?= ?(?:[:.(–—-]|$)))))(?![\p{L}\d])`,
    "iu",
  ),
  new RegExp(String.raw`^(${NUMBERED})(?![\p{L}\d])`, "iu"),
  new RegExp(
    String.raw`^\[?((?:T|M|TASK|US)-?${NUMBER}(?:-[A-Z]{1,8}(?=[\s:\]]))?|T\d{2,3}[A-Z]|TXXX)\]?(?![\p{L}\d])`,
    "u",
  ),
  /^(\d{1,3}(?:\.\d{1,3}[a-z]?){1,4})[.):](?=\s)/,
  // "1.5x" and "2.5 GB" are amounts.
  new RegExp(String.raw`^(\d{1,3}(?:\.\d{1,3}[a-f]?){1,4})(?=\s)(?! (?:${UNITS})(?![\p{L}\d-]))`, "u"),
  /^(\d{1,3}[a-z]?)\\?[.)](?=\s)/,
];

const WORDS: [Mark, string][] = [
  ["done", `done|completed?|finished|shipped|implemented|${translationsOf("finished")}`],
  ["doing", "in[ -]progress|wip|ongoing|active|current"],
  ["cancelled", "cancell?ed|dropped|won['’]t do"],
  ["open", "not started|pending|planned|todo"],
];

const SIGNS: [Mark, RegExp][] = [
  ["done", /[✅✔✓☑]\ufe0f?/u],
  ["doing", /[🚧🔄]/u],
  ["open", /[⬜☐⏳🔲]\ufe0f?/u],
];

/** A word is a mark only where it is set off from the title, as in "(done)", "– Done", "✅ Done" or "DONE". */
const ENDINGS = WORDS.map(([mark, words]): [Mark, RegExp[]] => [
  mark,
  [
    new RegExp(String.raw`(?:[([（](?:${words})[)\]）]|(?:\s[-–—]|[✅✔✓☑🚧🔄⏳]\ufe0f?) ?(?:${words}))$`, "iu"),
    ...(mark === "done" ? [/\s(?:DONE|COMPLETED?)$/] : []),
  ],
]);

/** A remark may follow, as in "~~Docs~~ (not needed)". In "~~Docs~~ Manual", a word is only replaced. */
const STRUCK = /^(?:~~[^~]+~~ ?)+(?=$|\(|[-–—:] )/;

export const withoutBullet = (line: string): string => line.replace(/^\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|$)/, "");

/** Leaves code spans as they are. */
export const withoutEmphasis = (text: string): string =>
  text
    .replace(/(`[^`]*`)|\*\*|<!--.{0,2000}?-->/g, (_, code = "") => code)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^([_*])(.+)\1$/, "$2");

/** Whether a sign such as ✅ stands where a box would. */
export const opensWithSign = (line: string): boolean => SIGNS.some(([, sign]) => line.search(sign) === 0);

/** What the value of a "Status:" line says. */
export function markNamed(text: string): Mark | undefined {
  const named = WORDS.find(([, words]) => new RegExp(`^\\P{L}*(?:${words})(?![\\p{L}\\d])`, "iu").test(text));
  return (named ?? SIGNS.find(([, sign]) => sign.test(text)))?.[0];
}

export function readTitle(line: string): Title {
  const [box = "", tick, star] = BOX.exec(line) ?? [];
  let text = withoutEmphasis(line.slice(box.length));
  const take = (pattern: RegExp) => {
    const found = pattern.exec(text);
    if (found) text = text.replace(pattern, "").trim();
    return found;
  };

  const ending = ENDINGS.find(([, patterns]) => patterns.some(take))?.[0];
  const sign = SIGNS.find(([, { source }]) => take(new RegExp(`^${source}|${source}$`, "u")))?.[0];
  let struck = false;
  const takeStrike = () => {
    struck ||= STRUCK.test(text);
    text = text.replace(STRUCK, (words) => words.replaceAll("~~", ""));
  };
  takeStrike();
  const whole = text;
  take(/^(?:\p{Extended_Pictographic}|\ufe0f|\u200d)+(?=\s)/u);
  let id: string | undefined;
  for (const pattern of IDS) id ??= take(pattern)?.[1];
  if (id) take(/^(?:[:.)–—-]+(?=\s|$)|[：、])/);
  const labels = star ? ["optional"] : [];
  const TAG = /^\[(P|US-?\d{1,3}[a-z]?)\](?!\()/;
  for (let tag = take(TAG); tag; tag = take(TAG)) labels.push(tag[1] === "P" ? "parallel" : (tag[1] as string));
  takeStrike();

  const said = ending ?? sign ?? (struck ? "cancelled" : undefined);
  const boxed = /[xX✓✔✅]/u.test(tick ?? "") ? "done" : /[~/-]/.test(tick ?? "") ? "doing" : undefined;
  return {
    id: id && id !== "TXXX" ? id : null,
    title: text || whole,
    labels,
    hasBox: box !== "",
    mark: box ? (boxed ?? (struck ? "cancelled" : "open")) : said,
  };
}
