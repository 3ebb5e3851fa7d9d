import { GENERAL_HINT, VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { nearest } from "../../util/text/text.ts";
import { type Phrase, wordsOf } from "../../util/text/words.ts";

export const CONTRACT_QUALIFIERS = ["name", "side", "op", "state"] as const;

export const QUALIFIERS = [
  "from",
  "to",
  "in",
  "kind",
  "is",
  "has",
  "ref",
  "owner",
  "creator",
  "status",
  "label",
  "after",
  "before",
  ...CONTRACT_QUALIFIERS,
] as const;

export type Qualifier = (typeof QUALIFIERS)[number];

interface TermBase {
  /** The term as it was typed. */
  source: string;
  negated: boolean;
  /** The error that points at this term. */
  fault(complaint: string, hint: string): VouchError;
}

/** Any of the phrases will do. There are none where the term is all punctuation. */
export interface WordTerm extends TermBase {
  phrases: Phrase[];
  qualifier?: undefined;
}

/** Any of the values will do. */
export interface QualifierTerm extends TermBase {
  qualifier: Qualifier | "space";
  values: string[];
}

export type Term = WordTerm | QualifierTerm;

const QUOTES = '"“”„';

/**
 * Matches text with a colon that is plainly no qualifier: an id, a URL, a path in code, or a word at the end of a
 * clause.
 */
const PLAIN_TEXT = /^(?:(?:task|note|msg|chronicle|session|run|report):\d|(?:asset|file):\S|[\w-]+:[:/])/i;

const KNOWN = [...QUALIFIERS, "space"] as const;

/** Reads a query. With `qualifiers` off, a colon is punctuation like any other. */
export function parseQuery(query: string, qualifiers = true): Term[] {
  const terms: Term[] = [];
  let at = 0;

  const faultAt = (place: number) => (complaint: string, hint: string) => {
    const [before, after] = [query.slice(Math.max(0, place - 30), place), query.slice(place, place + 40)];
    const where = `${place > 30 ? "…" : ""}${before}▶${after}${place + 40 < query.length ? "…" : ""}`.toWellFormed();
    return new VouchError("invalid_input", `${complaint}, at character ${place + 1}: ${where}`, hint, GENERAL_HINT);
  };
  const take = (pattern: RegExp): string => {
    const taken = pattern.exec(query.slice(at))?.[0] ?? "";
    at += taken.length;
    return taken;
  };

  function readValue(bare: RegExp): { text: string; prefix: boolean } {
    const start = at;
    if (!QUOTES.includes(query[at] ?? " ")) {
      const text = take(bare);
      return { text, prefix: text.endsWith("*") };
    }
    at++;
    const text = take(/^[^"“”]*/);
    if (at++ >= query.length)
      throw faultAt(start)("This quote is never closed", 'Close it, as in "dev only", or remove it.');
    return { text, prefix: take(/^\*/) !== "" };
  }

  function readQualifier(start: number): QualifierTerm["qualifier"] | undefined {
    const rest = query.slice(at);
    const [, word = "", next = ""] = /^([a-z_]+):(\S?)/i.exec(rest) ?? [];
    if (!qualifiers || word === "") return undefined;
    const known = KNOWN.find((qualifier) => qualifier === word.toLowerCase());
    // A route or a path, as in name:/api/users, is a value.
    if (known && next === "/") return known;
    if (PLAIN_TEXT.test(rest)) return undefined;
    if (known || next === "") return known;
    const guess = nearest(word, KNOWN);
    const asText = `To search for the text, quote it: "${rest.split(/[\s"]/)[0]}"`;
    throw faultAt(start)(
      `There is no qualifier ${word}:`,
      `${guess ? `Did you mean ${guess}:?` : `They are: ${KNOWN.join(", ")}.`} ${asText}`,
    );
  }

  function readValues(qualifier: string, start: number): string[] {
    at += qualifier.length + 1;
    const values = [];
    do {
      const { text, prefix } = readValue(/^[^\s|,]*/);
      if (text === "")
        throw faultAt(start)(
          `${qualifier}: needs a value`,
          "Write it with no space after the colon, as in kind:decision or from:me.",
        );
      values.push(prefix && !text.endsWith("*") ? `${text}*` : text);
    } while (take(/^[|,]/));
    return values;
  }

  function readPhrases(): Phrase[] {
    const phrases = [];
    for (let isFirst = true; isFirst || take(/^\s*\|\s*/); isFirst = false) {
      const start = at;
      if (!isFirst && (readQualifier(at) || query[at] === "-"))
        throw faultAt(start)(
          "Only words and phrases can stand beside a |",
          "Write a|b for either word, or kind:fact,plan for either value.",
        );
      const { text, prefix } = readValue(/^[^\s|]*/);
      if (at === start)
        throw faultAt(isFirst ? at : query.lastIndexOf("|", at))(
          "A | needs a word on each side",
          "Write a|b for either word.",
        );
      phrases.push({ words: wordsOf(text), prefix });
    }
    return phrases.filter(({ words }) => words.length > 0);
  }

  for (take(/^\s*/); at < query.length; take(/^\s*/)) {
    const start = at;
    if (terms.length >= LIMITS.queryTerms)
      throw faultAt(start)(`A query can have ${LIMITS.queryTerms} terms`, "Put words that belong together in quotes.");
    // "--force" is a flag that someone is looking for, not a negation.
    const negated = take(/^-(?=[^\s|-])/) !== "";
    const qualifier = readQualifier(at);
    const parsed = qualifier ? { qualifier, values: readValues(qualifier, start) } : { phrases: readPhrases() };
    terms.push({ ...parsed, source: query.slice(start, at), negated, fault: faultAt(start) });
  }
  return terms;
}

/** The term that a field of the same name stands for. */
export function fieldTerm(qualifier: Qualifier, value: string): QualifierTerm {
  const fault = (complaint: string, hint: string) =>
    new VouchError("invalid_input", `${complaint}, in the field ${qualifier}.`, hint, GENERAL_HINT);
  const source = `${qualifier}:${/\s/.test(value) ? `"${value}"` : value}`;
  const isListable = ["kind", "is", "has", "status", "side", "op", "state"].includes(qualifier);
  return { qualifier, values: isListable ? value.split(/[|,]/) : [value], source, negated: false, fault };
}
