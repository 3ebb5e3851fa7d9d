import { expect, test } from "vitest";
import { fileFromBytes } from "../../src/checkout/content/content.ts";
import { findWeakenedTests } from "../../src/checkout/guard/guard.ts";

/** Tests edits of one file. Each has the text to replace, its replacement, and the concern that it raises, if any. */
export function testEdits(path, text, edits, command = "check") {
  const contentOf = (version) => new Map([[path, fileFromBytes(Buffer.from(version))]]);
  for (const [title, [old, now, concern]] of Object.entries(edits))
    test(`${path}: ${title} raises ${concern ? "a concern" : "nothing"}`, async () => {
      const edited = text.replace(old, () => now);
      expect(edited).not.toBe(text);
      const [before, after] = [text, edited].map(contentOf);
      const found = await findWeakenedTests({ before, after, argv: command.split(" "), globs: [], runsTests: true });
      expect(found.map(({ message }) => message)).toEqual(
        concern ? expect.arrayContaining([expect.stringMatching(concern)]) : [],
      );
    });
}

/** Tests which values of variables an ecosystem lets pass. Each case is `NAME=value`. */
export function testVariables(rules, { harmless, bending }, files = []) {
  const place = { root: "/shop", cwd: "/shop", argv: [], env: {}, files };
  for (const setting of [...harmless, ...bending])
    test(`${setting} ${harmless.includes(setting) ? "passes" : "needs review"}`, () => {
      const [, name, value] = /^(\w+)=(.*)/.exec(setting);
      const own = rules.filter((rule) => new RegExp(`^(?:${rule.name.source})$`, rule.name.flags).test(name));
      expect(own.every((rule) => rule.isHarmless?.(value, place))).toBe(harmless.includes(setting));
    });
}
