/** Spells out the characters that could hide or reorder what a reviewer is reading. */
export function unmasked(text: string): string {
  return text.replace(
    /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}\u200b\ufeff]/gu,
    (character) => `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

/** Exact text. Long text scrolls, so the keyboard must be able to reach it. */
export function Code({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <pre class="code" tabIndex={0}>
      {unmasked(text)}
    </pre>
  );
}
