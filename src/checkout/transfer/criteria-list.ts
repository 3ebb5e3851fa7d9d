// Reads criteria that are written as a list. An import parses them, and a CSV export writes what reads back the same.

import type { OtherField } from "../../core/import/import-formats.ts";

const ITEM = /^(?:[-*+•]|\d{1,3}[.)])\s+/;

/** Makes a criterion of each list item, with the lines indented under it, and of each other line. */
export function criteriaIn(text: string): { criteria: string[]; fields: OtherField[] } {
  const items: { lines: string[]; is_ticked: boolean }[] = [];
  for (const line of text.split("\n")) {
    const words = line.trim();
    const last = items.at(-1);
    if (words === "") continue;
    if (last && /^\s/.test(line) && !ITEM.test(words)) last.lines.push(words);
    else {
      const [marks = "", tick = " "] = /^\[([ xX])\]\s*(?:#\d+\s+)?/.exec(words.replace(ITEM, "")) ?? [];
      items.push({ lines: [words.replace(ITEM, "").slice(marks.length)], is_ticked: tick !== " " });
    }
  }
  const ticked = items.flatMap(({ is_ticked }, index) => (is_ticked ? index + 1 : []));
  return {
    criteria: items.map(({ lines }) => lines.join(" ")),
    // A ticked box is only someone's claim, so it is kept as a field and not as an approval.
    fields: ticked.length > 0 ? [{ name: "ticked criteria", value: ticked.join(", ") }] : [],
  };
}
