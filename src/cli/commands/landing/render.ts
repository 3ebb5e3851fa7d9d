import type { Output } from "../../../app/operations.ts";
import { joined, plural, shellWord, someOf } from "../../../util/text/text.ts";
import type { Rendering, Screen } from "../../output/output.ts";
import { obstacleLines } from "../proof/render-refusal.ts";

type Report = Output<"land">;

/** The quoted lines of all refusals share this room. */
const QUOTE_ROOM = 3000;

const NAMED = 20;

const all = (names: readonly string[]) => someOf(names, names.length, NAMED);

export function renderLanding(report: Report, screen: Screen): Rendering {
  const { branch, dry_run, refused, waiting, found, flaky, broken, pull_request } = report;
  const room = QUOTE_ROOM / Math.max(1, refused.length);
  const lines = [
    headline(report),
    broken && `${branch} ${broken.reason} by itself. Nobody is blamed, and a task that mends it can land.`,
    ...(broken ? obstacleLines(broken, room, screen) : []),
    ...refused.flatMap((refusal) => {
      const { task, holder, reason, kind } = refusal;
      const fate = dry_run ? "would be refused" : holder === null ? "is refused" : `is back with ${holder}`;
      const isClash = kind !== "conflict" && refusal.with.length > 0;
      const how = isClash
        ? `passes alone, and ${reason}`
        : joined([reason, refusal.with.length === 0 && `on ${branch}`], " ");
      return [`${screen.paint("bold", task)} ${fate}: it ${how}.`, ...obstacleLines(refusal, room, screen)];
    }),
    ...(broken ? [] : waiting.map(({ task, reason }) => `${screen.paint("bold", task)} ${reason}.`)),
    broken && waiting.length > 0 && `Waiting: ${all(waiting.map(({ task }) => task))}.`,
    found.length > 0 &&
      `Already on ${branch}: ${all(found.map(({ task, commit }) => `${task} (${commit.slice(0, 7)})`))}.`,
    found.some(({ reverted }) => reverted) &&
      `Reverted since: ${all(found.flatMap(({ task, reverted }) => (reverted ? task : [])))}. To land one again, reject it and hand it off anew.`,
    (broken || refused.some((one) => one.kind === "failure" && one.with.length === 0)) &&
      screen.paint(
        "dim",
        "The checks ran in a copy without the files that git ignores. If they need some, give them a `setup`.",
      ),
    flaky.length > 0 && `Flaky, and blamed on nobody: ${all(flaky)}.`,
  ].filter((line) => typeof line === "string");
  return pull_request ? { lines, next: openingCommand(branch, pull_request, report.pushed !== null) } : { lines };
}

export function openingCommand(
  base: string,
  { branch, title, file }: NonNullable<Report["pull_request"]>,
  isPushed: boolean,
): string {
  const create = `gh pr create --base ${shellWord(base)} --head ${branch} --title ${shellWord(title)} --body-file ${shellWord(file)}`;
  return isPushed ? create : `git push origin ${branch} && ${create}`;
}

function headline({ branch, dry_run, landed, commit, runs, pushed, pull_request, refused, waiting }: Report): string {
  const cost = runs > 0 ? `, in ${plural(runs, "run")}` : "";
  const push = pushed ? ` Pushed to ${pushed}.` : "";
  if (pull_request)
    return `${all(pull_request.tasks)} can be merged into ${branch} from ${pull_request.branch}${cost}.${push}`;
  if (landed.length > 0 && dry_run) return `${all(landed)} would land on ${branch}${cost}.`;
  if (landed.length > 0) return `Landed ${all(landed)} on ${branch} (${commit?.slice(0, 7)})${cost}.${push}`;
  if (refused.length + waiting.length === 0) return `There is nothing to land on ${branch}.${push}`;
  return `Nothing ${dry_run ? "would land" : "landed"} on ${branch}${cost}.${push}`;
}
