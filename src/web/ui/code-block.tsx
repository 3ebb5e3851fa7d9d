/** Joiners and selectors are part of emoji and of many scripts, so those count only after ASCII, where they do nothing. */
const INVISIBLE =
  /(?![\t\n\r])[\p{Cc}\u2028\u2029]|(?![\p{Join_Control}\p{Variation_Selector}])\p{DI}|(?<=^|\p{ASCII})\p{DI}(?!\u20e3)/gu;

/** Spells out the characters that could hide or reorder what a reviewer is reading. */
export function revealInvisible(text: string): string {
  return text.replace(
    INVISIBLE,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

/** Shows exact text. Long text scrolls, so it must be reachable by keyboard. */
export function CodeBlock({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <pre class="code" tabIndex={0}>
      {revealInvisible(text)}
    </pre>
  );
}
