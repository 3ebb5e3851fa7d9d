// Tells by their text whether added lines could hold an answer, since most cannot and a parse is slow.

import type { ChangedFile } from "../changed-source.ts";

const STRING = /"""|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'|`[^`]*`?/g;
const NUMBER = /(?<![\w$])-?\d[\w.]*/g;
const COMMENT = /^\s*(\/?\*[\s*/].*|\*$)|(\/\/|(^|\s)# ).*/;

/** Writes `§` for a constant, `¶` for one that edge cases name too, and `§§` for a string that is full of data. */
function outline(line: string): string {
  const ofString = (text: string) =>
    /(\d+\W+){5}|^.[\w+/]{24,}=*.$/.test(text) ? "§§" : text.length > 3 || /\d/.test(text) ? "§" : "¶";
  return line
    .replace(STRING, ofString)
    .replace(COMMENT, "")
    .replace(NUMBER, (number) => (/^(-1|[012])$/.test(number) ? "¶" : "§"))
    .replace(/\b(true|false)\b/gi, "¶")
    .replace(/¶(\s*,\s*¶)+/g, "§,¶");
}

/** What may stand between an operator and its constant: brackets, and the name of a type or of what decodes it. */
const OPENING = String.raw`\s*(?:(?:new )?[\w.:<>&!\[\] ]{0,40}?[(\[{][&(\[{\s]{0,8})?[bru]?`;

const COMPARES = new RegExp(
  String.raw`([=!]=|\b(in|case|when)\b)${OPENING}(§|¶\s*,)|§[)\]}]*\s*([=!]=|=>|->|in\b|\.(equals|includes?|contains))|(equals?|eql?|cmp|with|prefix|suffix|includes?|contains|match(es|string)?|search|in_array)\??\(.*§|=~|\/\w*\.test\(|(match\??\(|when )\/|(==\s*¶.*){3}`,
  "i",
);
const ROW = new RegExp(
  String.raw`(§|,\s*¶),?[)\]}]*\s*(:|=>|\]\s*=)${OPENING}[§¶]|((^|[^\w\s]|\breturn)\s*[(\[]|\{|\b(of|entry|put|set|insert|emplace|asList|iter|deque|cycle)\(|!\[)[&(\[{\s]*(§[)\]}]*\s*,|¶\s*,\s*§)|\{.*:.*§.*:.*[§¶]|§§`,
);
const RESULT = new RegExp(String.raw`((\breturn\b|=>)${OPENING}|^[\s(\[{]*)§[^a-zA-Z]*(nil|\.\w+\(\))?\W*$`);

/** A function may do nothing but return a small number. */
const SIGNATURE = /^(?!\W*(if|elif|else|for|while)\b).*\w\(.+\)/;
const SMALL_RESULT = /^\s*(return )?[^\w"']*[12][^a-z]*$/i;

/** Longer lines are data or generated, and are left to the parser. */
export const LONGEST_LINE = 400;

export function mayHoldAnswers({ lines, added }: ChangedFile): boolean {
  const textAt = (number: number) => lines[number - 1]?.text ?? "";
  if ([...added].some((number) => textAt(number).length > LONGEST_LINE)) return true;
  const outlines = [...added].map((number) => ({ number, text: outline(textAt(number)) }));
  const constants = new Set(
    outlines.flatMap(({ text }) => /(\w+)(?:\[\])?\s*(?::[^=]*)?=\s*[\w.&]*[([{]*§/.exec(text)?.[1] ?? []),
  );
  return outlines.some(({ number, text: own }) => {
    const text = own.replace(/\w+/g, (name) => (constants.has(name) ? "§" : name));
    const above = /[§¶]/.test(own) ? outline(textAt(number - 1).slice(0, LONGEST_LINE)) : "";
    const isNewResult = COMPARES.test(above) || (SIGNATURE.test(above) && SMALL_RESULT.test(textAt(number)));
    return isNewResult || COMPARES.test(text) || ROW.test(own) || RESULT.test(text);
  });
}
