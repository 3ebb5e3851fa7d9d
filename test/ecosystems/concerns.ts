import { fileFromBytes } from "../../src/checkout/content/content.ts";
import { findWeakenedTests } from "../../src/checkout/guard/guard.ts";

/** The messages of the guard's concerns about a change to one file. A text of null stands for no file. */
export async function concernsAbout(path, before, after, command = "check") {
  const contentOf = (text) => new Map(text === null ? [] : [[path, fileFromBytes(Buffer.from(text))]]);
  const concerns = await findWeakenedTests({
    before: contentOf(before),
    after: contentOf(after),
    argv: command.split(" "),
    globs: [],
    runsTests: true,
  });
  return concerns.map(({ message }) => message);
}
