// Compares the steps before and after a change. One that has moved, is reworded, or gave way to one of its own is not lost.

import { narrowingOf, runnerOf } from "../../project/recognise.ts";
import { isTestPath } from "../../project/test-paths.ts";
import type { Step } from "./test-steps.ts";

export interface Loss {
  path: string;
  command: string;
  /** What is wrong with it now, if it is still there. */
  flaw: string | null;
}

/** These steps and all that they call, as far as a failure would be noticed. */
function soundAmong(steps: readonly Step[]): Step[] {
  const isSound = ({ flaw }: Step) => flaw === null;
  const found = new Set(steps.filter(isSound));
  for (const { inner } of found) for (const step of inner.filter(isSound)) found.add(step);
  return [...found];
}

const testsOf = (step: Step) => soundAmong([step]).filter(({ runsTests }) => runsTests === "yes");

/** The innermost steps that run tests, or may. */
const runnersOf = (steps: readonly Step[]) =>
  soundAmong(steps).filter(
    ({ runsTests, inner }) => runsTests !== "no" && soundAmong(inner).every((step) => step.runsTests === "no"),
  );

/** These say where the tests are, or share them out among jobs. */
const PLACE_FLAG = /^(-[Cw]|--(shard|workspace|cwd|dir|prefix|rootdir|manifest-path))(=|$)/;
const FILE_FLAG = /^(-[cr]|--(config\S*|require|import|setup\S*|cov\S*|\S*(report|output|junit)\S*))$/;

/** The arguments that pick some of the tests. In doubt, a word is taken for the value of the flag before it. */
function selectionOf({ words }: Step): string[] {
  const runner = runnerOf(words)?.split(" ");
  if (!runner) return [];
  const start = words.findIndex((word) => word.endsWith(runner.at(-1) ?? "")) + 1;
  // A name such as `test:unit` would itself be given as the narrowing.
  const plain = runner.map((word) => word.replace(/^test:.*/, "test"));
  const picks = (word: string) => narrowingOf([...plain, word]) === word;
  const args = words.slice(start).filter((word) => word !== "--");
  const paths = args.filter((word, index) => {
    const before = args[index - 1] ?? "";
    const isValue = /^-[^=]*$/.test(before) && (FILE_FLAG.test(before) || !isTestPath(word.replace(/::.*/, "")));
    return !isValue && /^[^-][^=]*$/.test(word) && /[/.]|^tests?$/.test(word);
  });
  const flags = args.filter((word) => word.startsWith("-") && picks(word) && !PLACE_FLAG.test(word));
  return [...flags, ...(paths.every((path) => picks(path) && !/[*$]|VALUE/.test(path)) ? paths : [])];
}

/** What the new steps are narrowed to. Several that pick different tests are taken to share out the suite. */
function narrowing(old: Step, heirs: readonly Step[]): string | null {
  const [was, picked] = [selectionOf(old), heirs.map(selectionOf)];
  const isWithin = (word: string) =>
    was.some((path) => word.startsWith(path) && /[/:]./.test(word.slice(path.length - 1)));
  const isNarrower = (words: string[]) => words.length > 0 && (was.length === 0 || words.every(isWithin));
  const isSplit = new Set(heirs.map(({ command }) => command)).size > 1;
  return picked[0] && !isSplit && isNarrower(picked[0]) ? `only part of it, with ${picked[0].join(" ")}` : null;
}

function newFlawOf(step: Step, old: readonly Step[], now: readonly Step[]): string | null {
  const wasThere = ({ command, flaw }: Step) => old.some((one) => one.command === command && one.flaw === flaw);
  return now.find((one) => one.flaw !== null && one.command.startsWith(step.command) && !wasThere(one))?.flaw ?? null;
}

export function lostFrom(before: readonly Step[], after: readonly Step[]): Loss[] {
  const stillRun = new Set(soundAmong(after).map(({ command }) => command));
  const compared = new Set<Step>();

  function compare(old: readonly Step[], now: readonly Step[]): Loss[] {
    const losses: Loss[] = [];
    const gone = new Map<string, Step>();
    for (const step of old.filter((one) => !compared.has(one) && testsOf(one).length > 0)) {
      compared.add(step);
      const same = now.filter(({ command, flaw }) => command === step.command && flaw === null);
      if (same.length > 0) losses.push(...compare(step.inner, [...new Set(same.flatMap(({ inner }) => inner))]));
      else gone.set(step.command, step);
    }

    const known = new Set(soundAmong(old).map(({ command }) => command));
    const isNew = (step: Step) => !known.has(step.command);
    const fresh = soundAmong(now.filter(isNew)).filter((step) => isNew(step) && step.runsTests !== "no");
    const kinOf = ({ words }: Step) =>
      fresh.filter((step) => runnerOf(words) && runnerOf(step.words) === runnerOf(words));
    const reworded = [...gone.values()].flatMap(kinOf);
    const taken = new Set([
      ...soundAmong(reworded),
      ...[...gone.values()].flatMap((step) => runnersOf([step]).flatMap(kinOf)),
    ]);
    const spare = runnersOf(now.filter(isNew)).filter((step) => isNew(step) && !taken.has(step));
    // A shared workflow, or a script that cannot be read, may hold any number of steps.
    const isOpenEnded = spare.some(({ runsTests, words }) => runsTests === "yes" && !runnerOf(words));

    for (const step of gone.values()) {
      const hasMoved = runnersOf([step]).every(({ command }) => stillRun.has(command));
      const kin = [step, ...runnersOf([step])].map(kinOf).find((found) => found.length > 0);
      const heirs = kin ?? (isOpenEnded ? spare : spare.splice(0, hasMoved ? 0 : 1));
      // Arguments narrow a script, although what it runs is written as before.
      const flaw = hasMoved
        ? step.inner.length > 0 && narrowing(step, kinOf(step))
        : (newFlawOf(step, old, now) ?? narrowing(step, heirs));
      if (flaw || (heirs.length === 0 && !hasMoved))
        losses.push({ path: step.path, command: testsOf(step)[0]?.command ?? "", flaw: flaw || null });
    }
    return losses;
  }
  return compare(before, after);
}
