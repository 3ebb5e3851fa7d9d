// Reads the steps that run tests out of a CI file or a hook. The many formats differ little in how they nest commands.

import { load } from "js-yaml";
import { isSameCommand, reasonToReview, recogniseCommand, splitCommandLine } from "../../project/recognise.ts";

export interface TestStep {
  path: string;
  command: string;
  /** Why a failure of it would go unnoticed, if it would. */
  flaw: string | null;
}

const COMMAND_KEYS = /^(run|script|scripts|command|commands|cmd|entry|bash|pwsh|powershell|test_script)$/;

/** A script of the project's, or a shared workflow, whose name says that it runs the tests. */
const NAMED_FOR_TESTS = /^\S*[/.]\S*$(?<=(^|[^a-z])(tests?|ci|specs?)([^a-z/][^/]*)?)/i;

const AUTOMATIC_EVENTS = ["push", "pull_request", "pull_request_target", "merge_group", "workflow_call"];

const MAX_VISITS = 100_000;

const isTable = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const isNever = (condition: unknown) =>
  /^(\$\{\{)?\s*(false|0)\s*(&&.*)?(\}\})?$|&&\s*false\s*(\}\})?$/.test(String(condition).trim());

const isTrue = (value: unknown) => /^(\$\{\{)?\s*true\s*(\}\})?$/.test(String(value));

function flawOf(table: Record<string, unknown>): string | null {
  if (["continue-on-error", "allow_failure", "continueOnError", "soft_fail"].some((key) => isTrue(table[key])))
    return "it may fail";
  const isOff = isNever(table.if) || isNever(table.condition) || table.when === "never" || isTrue(table.skip);
  if (isOff) return "that step is switched off";
  return table.when === "manual" || String(table.stages) === "manual" ? "only by hand" : null;
}

function triggerFlawOf({ on }: Record<string, unknown>): string | null {
  if (on === undefined) return null;
  const events = isTable(on) && !Array.isArray(on) ? Object.keys(on) : [on].flat();
  return events.some((event) => AUTOMATIC_EVENTS.includes(String(event))) ? null : "not for a push or a pull request";
}

export function testStepsIn(path: string, text: string, check: readonly string[]): TestStep[] {
  const steps: TestStep[] = [];
  const inScript = (script: string, flaw: string | null) =>
    steps.push(...stepsOfScript(script, check).map((step) => ({ path, ...step, flaw: flaw ?? step.flaw })));
  let visits = 0;
  function visit(value: unknown, key: string, flaw: string | null): void {
    // Aliases can make a small file into a vast tree.
    if (++visits > MAX_VISITS) return;
    if (Array.isArray(value)) for (const item of value) visit(item, key, flaw);
    else if (isTable(value))
      for (const [name, inner] of Object.entries(value)) visit(inner, name, flaw ?? flawOf(value));
    else if (typeof value !== "string") return;
    else if (COMMAND_KEYS.test(key)) inScript(value, flaw);
    else if (key === "uses" && /\.ya?ml(@|$)/.test(value) && NAMED_FOR_TESTS.test(value.replace(/@.*/, "")))
      steps.push({ path, command: value.replace(/@.*/, ""), flaw });
  }

  if (!/\.ya?ml$/.test(path)) inScript(text.replace(/\b(sh|bat)\s*\(?\s*(['"]{1,3})(.*?)\2/gs, "\n$3\n"), null);
  else {
    const settings = parsedOrNull(text);
    visit(settings, "", isTable(settings) ? triggerFlawOf(settings) : null);
  }
  return steps;
}

/** A file that does not parse runs nothing. */
function parsedOrNull(text: string): unknown {
  try {
    // GitLab's references lead to steps that are read where they stand.
    return load(text.replaceAll("!reference", ""), { json: true }) ?? null;
  } catch {
    return null;
  }
}

function stepsOfScript(script: string, check: readonly string[]): Omit<TestStep, "path">[] {
  const lines = script
    .replace(/\\\r?\n/g, " ")
    .replace(/\$\{\{.*?\}\}/g, "VALUE")
    .split("\n");
  let flaw: string | null = null;
  return lines.flatMap((line) => {
    if (/^(set \+e|exit 0)\s*$/.test(line))
      flaw = line.startsWith("exit") ? "after the script has ended" : "its failure is ignored";
    const isSwallowed = /(\|\||;)\s*(true|:|exit 0|echo\b[^;&|]*)\s*$/.test(line);
    return line.split(/&&|\|\||[;|]/).flatMap((part) => {
      const words = splitCommandLine(
        part.replace(/^\s*((\w+=\S*|sudo|xvfb-run( -\S+)*|time|then|do)\s+)*/, "").replace(/(^|\s)#.*/, ""),
      );
      const program = /^(ba)?sh$/.test(words[0] ?? "") ? words[1] : words[0];
      const isKnown = recogniseCommand(words) === "tests";
      if (!isKnown && !NAMED_FOR_TESTS.test(program ?? "") && !(check.length > 0 && isSameCommand(words, check)))
        return [];
      const disarmed = isKnown && reasonToReview(words, "tests");
      return {
        command: words.join(" "),
        flaw: flaw ?? (isSwallowed ? "its failure is ignored" : disarmed ? `that ${disarmed}` : null),
      };
    });
  });
}
