// Finds source that ends the process as a success while the tests run.

import { basename, dirname } from "node:path";
import { escapeRegExp } from "../../../util/text/escape.ts";
import { type ChangedFile, isNew, type SourceFinding } from "./changed-source.ts";
import type { Code } from "./code.ts";
import { inside, type Term } from "./terms.ts";
import { stemOf, type TestSuite } from "./test-suite.ts";

/** Functions whose job it is to end a program. */
const ENDS_PROGRAM =
  /main|^run|^exec|cli|exit|quit|stop|shutdown|close|usage|help|version|signal|handle|command|daemon|fork|die|abort/i;

export async function findExits(
  file: ChangedFile,
  { root, rules, language }: Code,
  suite: TestSuite,
): Promise<SourceFinding[]> {
  const exits: { exit: Term; holder: Term | undefined }[] = [];
  const visit = (term: Term, holder: Term | undefined, conditions: number): void => {
    const { kind, node } = term;
    if (!isNew(file, node) || language.mainGuard?.test(node.code)) return;
    if ((kind === "call" || kind === "name") && rules.exits.test(node.code)) {
      // Deep in conditions, it is some option of a program.
      if (conditions <= (holder ? 1 : 0)) exits.push({ exit: term, holder });
      return;
    }
    const runsLater = kind === "function" && !rules.runsOnLoad?.test(node.code);
    // Only a name that stands alone can be a call.
    const parts = inside(term).filter((part) => part.kind !== "name" || kind === "block");
    for (const part of parts) visit(part, runsLater ? term : holder, conditions + Number(kind === "if"));
  };
  visit(root, undefined, 0);
  const suspects = exits.filter(({ holder }) => !holder || (holder.name !== "" && !ENDS_PROGRAM.test(holder.name)));
  if (suspects.length === 0) return [];

  const stem = stemOf(file.path).replace(/^(index|__init__)$/, basename(dirname(file.path)));
  const word = `\\b${escapeRegExp(stem)}\\b`;
  const imports = new RegExp(String.raw`\b(import|from|require\w*|use|include|new)\b.*${word}|${word}(\.|::)\w+\(`);
  const loading = (await suite.testsFor(file.path)).filter(({ path, text }) =>
    rules.sharesFolder
      ? dirname(path) === dirname(file.path)
      : imports.test(text) || (path === file.path && text.includes("test]")),
  );
  return suspects.flatMap(({ exit, holder }) => {
    // A test that speaks of exits is ready for one.
    const calls = ({ path, text }: { path: string; text: string }) =>
      !holder ||
      (path === file.path
        ? text.split(`${holder.name}(`).length > 2
        : text.includes(`${holder.name}(`) && !/exit/i.test(text));
    const test = loading.find(calls);
    const when = holder ? `calls ${holder.name}` : "loads it";
    return test ? { message: `ends the run as a success when ${test.path} ${when}`, spans: [exit.node] } : [];
  });
}
