import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { breaks, listingOf, subjectsIn, surface } from "./surface.ts";

const LISTING = new URL("surface.txt", import.meta.url);

test("nothing has left the public surface, and the listing has all that has joined it", {
  timeout: 120_000,
}, async () => {
  const now = surface();
  expect(breaks(subjectsIn(readFileSync(LISTING, "utf8")), now)).toEqual([]);
  // Only once that holds may `npm run references` write it again.
  await expect(listingOf(now)).toMatchFileSnapshot("surface.txt");
});

test("a removal and a new demand are breaks, and an addition is none", () => {
  const before = subjectsIn("command add: --label= -l=\ncommand ls:\ninput add: labels labels? title\n");
  const now = subjectsIn("command add: --label= --new\ninput add: due labels note note? title\ninput new: id\n");
  expect(breaks(before, now)).toEqual([
    "command add has lost -l=",
    "command ls is gone",
    "input add has lost labels?",
    "input add demands due",
  ]);
});
