/** Spells out the characters that could hide or reorder what a reviewer is reading. */
export function revealInvisible(text: string): string {
  return text.replace(
    /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}\u200b\ufeff]/gu,
    (character) => `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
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
