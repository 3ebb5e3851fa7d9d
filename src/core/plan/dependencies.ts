// Finds the dependencies that a plan states in words. The order of its items implies none.

import { grouped, quoted } from "../../util/text/text.ts";
import { inEnglish } from "./languages.ts";

interface Named {
  id: string | null;
  title: string;
  labels: string[];
  needs: string[];
  parent: number | null;
  isHeading: boolean;
}

const NUMBER = String.raw`\d{1,4}[a-z]?(?:\.\d{1,4}){0,4}`;
const KIND = "(?:(?:user )?stor(?:y|ies)|(?:phase|stage|milestone|sprint|task|step)s?|US|T|M)[ -]?";
const ONE = String.raw`#?(?:${KIND})?${NUMBER}(?![\p{L}\d])`;
const JOIN = String.raw`(?: ?[,&/+–-] ?(?:and )?| (?:and|to|through) | ?\.\. ?)`;
const SENTENCE = String.raw`(?<=^|[.;] )(?:requires|needs|after|blocks)(?= ${KIND}${NUMBER}(?:${JOIN}${ONE}){0,99}(?: (?:to be |is )?(?:done|completed?|first))?(?:[.;](?!\d)|$| \())`;

/**
 * "After", "requires" and "blocks" are everyday words, so they count only in brackets or as a sentence of their own. A bare
 * number must end the phrase.
 */
const INLINE = new RegExp(
  String.raw`(?:[([](?:depends(?: on)?|deps|blocked by|after|requires|needs|blocks|before)|${SENTENCE}|(?<!not |n't |longer )\b(?:depends (?:up)?on|blocked by)):? ` +
    String.raw`((?=${KIND}\d)${ONE}(?:${JOIN}${ONE}){0,99}|${ONE}(?:${JOIN}${ONE}){0,99}(?= ?(?:[)\];]|\.?$)))[)\]]?`,
  "giu",
);

/** Spec Kit writes this in the heading of a phase. */
const MUST_PRECEDE = new RegExp(`MUST COMPLETE BEFORE (?:PHASE |Phase )?(${NUMBER})`, "g");

const IN_WORDS = /\((?:depends on|blocked by):? (\p{L}[^()]{0,200})\)/giu;

const REFERENCE = new RegExp(
  String.raw`(?<![\p{L}\d.])(${KIND})?(${NUMBER})(?![\p{L}\d])(?:(\+)(?! ?\w)|(?: ?[–-] ?| to | through | ?\.\. ?)(?:${KIND})?(${NUMBER})(?![\p{L}\d]))?`,
  "giu",
);

const VERB = /\b(?:(depends? (?:up)?on|after|requires?|blocked by|needs?)|blocks?|before|precedes?)\b/gi;

const NEXT_VERB = new RegExp(VERB.source, "i");

const DENIAL =
  /\b(?:no|not|none|nothing|may|might|optional(?:ly)?|independent(?:ly)?(?! after)|parallel with)\b|n['’]t\b/i;

/** In "Phase 3 (not Phase 4)", only what is in brackets is denied. */
const withoutAsides = (text: string) => text.replace(/\([^()]*\)/g, (aside) => (DENIAL.test(aside) ? "" : aside));

/** Takes "(depends on T012, T013)" out of a text, so that new numbers do not change what is left. */
export function takeNeeds(text: string): { rest: string; needs: string[] } {
  const needs: string[] = [];
  const translated = text.replace(/[(（][^()（）]{1,200}[)）]/g, (aside) => {
    const english = inEnglish(aside);
    return english.replace(INLINE, "") === "" ? english : aside;
  });
  const rest = translated.replace(INLINE, (whole: string, names: string, at: number) => {
    needs.push(/^\W?(?:blocks|before)/i.test(whole) ? `blocks ${names}` : names);
    const isBracketed = /^[([].*[)\]]$/.test(whole);
    return isBracketed || (/^\.?$/.test(text.slice(at + whole.length)) && !/[)\]]$/.test(whole)) ? "" : whole;
  });
  for (const [, number] of text.matchAll(MUST_PRECEDE)) needs.push(`blocks Phase ${number}`);
  if (needs.length === 0) for (const [, words] of text.matchAll(IN_WORDS)) needs.push(`depends on ${words}`);
  return { rest: rest === text ? text : rest.replace(/ +/g, " ").replace(/[ ,;–—-]{0,5}\.?$/, ""), needs };
}

/** "Tasks", "T" and a bare number are one kind, as are "US" and "User Story". */
function kindOf(word = ""): string {
  const kind = word.toLowerCase().replace(/[ -]$/, "");
  return /^us|^stor/.test(kind)
    ? "story"
    : /^t/.test(kind)
      ? ""
      : /^m/.test(kind)
        ? "milestone"
        : kind.replace(/s$/, "");
}

const plainNumber = (number: string) => number.toLowerCase().replace(/^0+(?=\d)/, "");

const compare = new Intl.Collator("en", { numeric: true }).compare;

type Side = "earlier" | "later";

class Names {
  readonly #parts: readonly Named[];
  readonly #ofKind: (kind: string) => { position: number; number: string }[];
  readonly #headings: { position: number; name: string }[];
  /** By ids such as "UI-12", which have no known kind. */
  readonly #keyed: (id: string) => { position: number }[];
  readonly #titled: (title: string) => { position: number }[];

  constructor(parts: readonly Named[]) {
    this.#parts = parts;
    const start = new RegExp(`^(${KIND})?(${NUMBER})\\b`, "i");
    const names = parts.flatMap(({ id, title, isHeading }, position) =>
      // Spec Kit's "Phase 3: User Story 1" has two names.
      [id ?? "", isHeading ? title : ""].flatMap((name, isTitle) => {
        const [, kind, number] = start.exec(inEnglish(name)) ?? [];
        if (isTitle && kindOf(kind) !== "story") return [];
        return number ? { kind: kindOf(kind), number: plainNumber(number), position } : [];
      }),
    );
    this.#ofKind = grouped(names, ({ kind }) => kind);
    this.#keyed = grouped(
      parts.flatMap(({ id }, position) => (id && !start.test(inEnglish(id)) ? { id, position } : [])),
      ({ id }) => id,
    );
    this.#titled = grouped(
      parts.map(({ title }, position) => ({ title, position })),
      ({ title }) => inEnglish(title).toLowerCase(),
    );
    this.#headings = parts.flatMap(({ id, title, isHeading }, position) => {
      const name = (inEnglish(title).split(/ ?[(&:]| - /)[0] ?? "").toLowerCase();
      return isHeading && id && name ? { position, name } : [];
    });
  }

  /** `own` is the task whose dependencies are sought, if that is known. */
  in(text: string, own?: number, side: Side = "earlier", onMissing?: (name: string) => void): number[] {
    const found = text.split(/[,;] ?| ?\([^()]*\)/).flatMap((id) => this.#keyed(id).map(({ position }) => position));
    let kind: string | undefined = /^#?\d[\d.]*(?:$|[,)& –-]+(?:and |to )?#?\d|\.$)/.test(text.trim()) ? "" : undefined;
    let end = 0;
    for (const { 0: whole, 1: word, 2: from = "", 3: plus, 4: to, index } of text.matchAll(REFERENCE)) {
      // In "Phases 1 and 2", the second number is of the same kind.
      if (word) kind = kindOf(word);
      else if (!/^(?:[\s,&/#+]|and)*$/.test(text.slice(end, index))) kind = undefined;
      end = index + whole.length;
      if (kind === undefined) continue;
      const [low, high] = [plainNumber(from), plainNumber(to ?? from)];
      const within = (name: string) =>
        this.#ofKind(name).filter(({ number }) => compare(number, low) >= 0 && (plus || compare(number, high) <= 0));
      // An item of a numbered list may be called a step, and a step by its number alone.
      const named = [kind, ...(kind === "step" ? [""] : kind === "" ? ["step"] : [])]
        .map(within)
        .find((all) => all.length > 0);
      const positions = (named ?? []).map(({ position }) => position);
      const near = positions.filter((position) => this.#parts[position]?.parent === this.#parts[own ?? -1]?.parent);
      const meant = to || plus || positions.length === 1 ? positions : near;
      if (meant.length === 0) onMissing?.(whole);
      // "Phase 3+" in "User Stories (Phase 3+)" does not reach the phases after the stories.
      const stories = plus && /stories/i.test(text) ? this.#stories() : undefined;
      found.push(...meant.filter((position) => stories?.includes(position) ?? true));
    }
    return found.length > 0 || end > 0 ? found : this.#inWords(text.toLowerCase(), own, side);
  }

  /** In a chain, brackets only gloss a name, as in "Phase 2 (T004-T007)", unless there is no other. */
  inLink(text: string): number[] {
    const named = this.in(text.replace(/\([^()]*\)/g, "").trim());
    return named.length > 0 ? named : this.in(text);
  }

  #stories(): number[] {
    return this.#ofKind("story").map(({ position }) => position);
  }

  /** "Everything" that waits for a task is the phases after its own, and what it waits for is those before. */
  #beside(own: number, side: Side): number[] {
    const phases = this.#ofKind("phase").map(({ position }) => position);
    const home = phases.findLast((position) => position <= own) ?? own;
    return phases.filter((position) => (side === "earlier" ? position < home : position > home));
  }

  #inWords(text: string, own: number | undefined, side: Side): number[] {
    const isEarlier = (position: number) => own !== undefined && position < own;
    const isPrior = /\b(?:prior|previous|preceding|earlier)\b/.test(text);
    if (/^\W*(?:all )?(?:\w+ )?(?:user )?(?:stories|story phases)\b/.test(text))
      return this.#stories().filter((position) => !isPrior || isEarlier(position));
    if (/\ball (?:the )?(?:(?:other|prior|previous|preceding|earlier) )?phases\b/.test(text))
      return this.#ofKind("phase").flatMap(({ position }) => (isEarlier(position) ? position : []));
    if (own !== undefined && /^\W*(?:everything|all(?: other)? tasks)(?: else)?\W*$/.test(text))
      return this.#beside(own, side);
    const plain = text
      .replace(/\(.*|\b(?:the|phase|completion|being|is|completed?|only)\b|完成|完了|완료|[.:]/g, "")
      .trim();
    // In a statement of another language, words that were not understood may surround the name.
    const isAmong = (name: string) => /[^\P{L}a-z]/u.test(plain) && ` ${plain} `.includes(` ${name} `);
    const named = this.#headings.filter(({ name }) => name === plain || isAmong(name));
    const meant = named.length > 0 ? named : this.#titled(text.trim().replace(/\.$/, ""));
    return meant.length === 1 ? meant.map(({ position }) => position) : [];
  }
}

/** In "Stores before handlers (T001 before T003)", the brackets hold a statement of their own. */
function withAsidesApart(statement: string, names: Names): string[] {
  const asides: string[] = [];
  const rest = statement.replace(/\(([^()]*)\)/g, (whole, aside: string) => {
    const at = aside.search(VERB);
    if (at <= 0 || names.in(aside.slice(0, at)).length === 0) return whole;
    asides.push(aside);
    return "";
  });
  return [rest, ...(DENIAL.test(rest) ? [] : asides)];
}

/** Turns "After T007: T008" and "Everything before T009" round, so that the task that waits comes first. */
const subjectFirst = (statement: string): string =>
  statement
    .replace(/^after ([^:]{1,200}): ([^:(]+)(?:\(.*\))?$/i, "$2 after $1")
    .replace(/^everything(?: else)? before (.+)$/i, "$1 after everything");

/** For each position, those that it comes after. `statements` are the lines of the plan's sections on dependencies. */
export function statedDependencies(
  parts: readonly Named[],
  statements: readonly string[],
  report: (position: number, message: string) => void,
): Map<number, number[]> {
  const names = new Names(parts);
  const stated = new Map(parts.map((_, position) => [position, [] as number[]]));
  const reported = new Set<string>();
  /** `mustName` is false for words that may be about something other than tasks. */
  function named(own: number, text: string, mustName: boolean, side: Side = "earlier"): number[] {
    const missing: string[] = [];
    const found = names.in(text, own, side, (name) => missing.push(name));
    const words = text.replace(/^[\s:]+|[\s.]+$/g, "");
    if (mustName && found.length + missing.length === 0 && /^(?!n\/a$).*[\p{L}\d]/iu.test(words)) missing.push(words);
    for (const name of missing) {
      if (!reported.has(`${own} ${name}`)) report(own, `Its dependency ${quoted(name)} is not among these tasks.`);
      reported.add(`${own} ${name}`);
    }
    return found;
  }
  const need = (own: number, text: string, mustName: boolean) => stated.get(own)?.push(...named(own, text, mustName));
  const block = (own: number, text: string) => {
    for (const other of named(own, text, false, "later")) stated.get(other)?.push(own);
  };

  for (const [own, { needs }] of parts.entries())
    for (const one of needs) {
      const [, verb = "", text = ""] =
        /^(?:(depends on|requires|after|blocks) )?(.*)$/is.exec(withoutAsides(inEnglish(one))) ?? [];
      if (DENIAL.test(text)) continue;
      if (/^blocks/i.test(verb)) block(own, text);
      // What follows another verb is about something else.
      else if (verb || text.search(VERB) < 0) need(own, text.split(NEXT_VERB)[0] as string, /^depends/i.test(verb));
    }

  const owned = new Set(parts.flatMap(({ needs }) => needs.map(inEnglish)));
  for (const statement of statements.flatMap((one) => withAsidesApart(inEnglish(one), names))) {
    const [, topic = "", said = subjectFirst(statement)] = /^([^:]{1,200}): (.*)$/.exec(subjectFirst(statement)) ?? [];
    for (const clause of withoutAsides(said)
      .split(/ [-–—] |[;.] |,? but |, (?=can|may)/)
      .filter((one) => !DENIAL.test(one))) {
      const verbs = [...clause.matchAll(VERB)];
      const before = names.in(clause.slice(0, verbs[0]?.index));
      const subjects = before.length > 0 ? before : names.in(topic);
      for (const [at, { 0: verb, 1: isWaiting, index }] of verbs.entries()) {
        const object = clause.slice(index + verb.length, verbs[at + 1]?.index);
        if (subjects.length === 0 && isWaiting && !owned.has(statement) && /^\W*$/.test(topic + clause.slice(0, index)))
          for (const other of names.in(object).slice(0, 1))
            report(other, `${quoted(statement)} does not say which task waits, and is left out.`);
        for (const own of subjects)
          if (isWaiting) need(own, object, /^(?:depend|blocked)/i.test(verb));
          else block(own, object);
      }
      const chain = verbs.length > 0 ? [] : clause.split(/→|-+>/).map((link) => names.inLink(link));
      // Where two ranges overlap, what is in both has no known order.
      for (const [at, link] of chain.entries())
        for (const own of link) stated.get(own)?.push(...(chain[at - 1] ?? []).filter((one) => !link.includes(one)));
    }
  }
  return stated;
}
