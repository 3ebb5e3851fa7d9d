// Reads the names of other tasks out of a cell.

import { unescape as unescaped } from "node:querystring";

/** Notion writes a relation as a title with the page's address or file after it, or in older exports as that alone. */
const PAGE = /(?:^| )\(?((?:https?:\/\/\S+?|\S+?\.(?:md|csv|html)))\)?(?:,\s*|$)/g;

/** A title is sought across at most this many separators. */
const MOST_PIECES = 10;

const NOTHING = /^(none|n\/a|no|[-–—]+)$/i;

/** Titles may hold the marks that separate them, so the longest stretch that names a task is taken first. */
export function namesIn(cell: string, isKnown: (name: string) => boolean): string[] {
  if (isKnown(cell)) return [cell];
  return pagesIn(cell) ?? stretchesIn(cell, isKnown);
}

function pagesIn(cell: string): string[] | undefined {
  const parts = cell.split(PAGE);
  if (parts.length === 1 || parts.at(-1) !== "") return undefined;
  return parts.flatMap((title, at) => {
    const address = parts[at + 1];
    return at % 2 === 0 && address ? title.trim() || titleIn(address) : [];
  });
}

function titleIn(address: string): string {
  const [, name] = /([^/]+)(?:-|%20)[\da-f]{32}\b/.exec(address) ?? [];
  if (name === undefined) return address;
  return unescaped(address.startsWith("http") ? name.replaceAll("-", " ") : name);
}

function stretchesIn(cell: string, isKnown: (name: string) => boolean): string[] {
  // The separators are at the odd positions.
  const parts = cell.split(/([,;|\n])/);
  const names: string[] = [];
  for (let from = 0; from < parts.length; from += 2) {
    const upTo = (last: number) =>
      parts
        .slice(from, last + 1)
        .join("")
        .trim();
    let last = Math.min(from + 2 * MOST_PIECES, parts.length - 1);
    while (last > from && !isKnown(upTo(last))) last -= 2;
    const name = upTo(last);
    from = last;
    const words = name.split(/\s+/);
    if (isKnown(name)) names.push(name);
    // Spaces separate ids too, but not the words of a title.
    else if (words.every((word) => /\d/.test(word))) names.push(...words);
    else if (name && !NOTHING.test(name)) names.push(name);
  }
  return names;
}
