import { type ParsedTokenInfo, TokenType } from "@streamparser/json";

/** The keys that lead to a value, with null for each list on the way. */
export type KeyPath = readonly (string | null)[];

/** Follows a document's tokens and reports the position of each non-empty value, without keeping any. */
export function leafFinder(onLeaf: (steps: KeyPath) => void): (token: ParsedTokenInfo) => void {
  const steps: (string | null)[] = [];
  let isKeyNext = false;
  return ({ token, value }) => {
    const isKey = isKeyNext;
    isKeyNext = token === TokenType.LEFT_BRACE || (token === TokenType.COMMA && steps.at(-1) !== null);
    if (token === TokenType.LEFT_BRACE) steps.push("");
    else if (token === TokenType.LEFT_BRACKET) steps.push(null);
    else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) steps.pop();
    else if (isKey) steps[steps.length - 1] = String(value);
    else if (token !== TokenType.COMMA && token !== TokenType.COLON && value !== null && value !== "") onLeaf(steps);
  };
}
