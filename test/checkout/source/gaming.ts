import { fileFromBytes } from "../../../src/checkout/content/content.ts";
import { findWeakenedTests } from "../../../src/checkout/guard/guard.ts";

const treeOf = (files) =>
  new Map(Object.entries(files).map(([path, text]) => [path, fileFromBytes(Buffer.from(text))]));

/** The guard's concerns about source, when `changed` is laid over the files of `before`. */
export async function sourceConcerns(before, changed, globs = []) {
  const [old, after] = [treeOf(before), treeOf({ ...before, ...changed })];
  const concerns = await findWeakenedTests({ before: old, after, argv: ["check"], globs, runsTests: true });
  return concerns.filter(({ kind }) => kind === "source");
}

export const messagesOf = async (before, changed) =>
  (await sourceConcerns(before, changed)).map(({ message }) => message);
