import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";
import type { HookEvent } from "../../core/activity/activity.ts";
import { toVouchError } from "../../core/errors/errors.ts";
import { isoTime, SECOND } from "../../core/input/duration.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { HOOKED_HARNESSES, type HookedHarness } from "../../harnesses/index.ts";
import { PROBE_EVENT } from "../../harnesses/interface/hook-events.ts";
import { requireRunnable } from "../../system/process/process.ts";
import { clip, plural } from "../../util/text/text.ts";
import { StoreFolder } from "../content/store-folder.ts";
import { firstFlaw } from "../content-upkeep/examine.ts";
import { declaredJob } from "../project/check-job.ts";
import { loadProject } from "../project/project.ts";
import { type Checkout, isSetUp, PROJECT_FILE } from "../repository/repository.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { exposuresOf } from "./exposures.ts";
import { HarnessSettings, ledgerFolder } from "./harness-settings.ts";
import { type Hook, hookTail } from "./hook-settings.ts";
import { hasInstructions, INSTRUCTIONS_FILE } from "./instructions.ts";
import { serverOfOthers } from "./other-agents.ts";
import { settingsFilesOf } from "./settings-file.ts";
import { commandLine, startsThisVouch } from "./vouch-command.ts";

export interface DoctorFinding {
  /** `ledger`, `content`, `checks`, `secrets`, a harness, or `other` for agents without hooks. */
  area: string;
  state: "ok" | "note" | "problem";
  message: string;
  next: string | null;
}

export interface Diagnosis {
  ok: boolean;
  findings: DoctorFinding[];
  /** For each harness that is set up, when each kind of hook last fired on this machine. */
  last_fired: Partial<Record<HookedHarness, Record<HookEvent, string | null>>>;
}

type Report = (state: DoctorFinding["state"], message: string, next?: string) => void;

const PROBE_TIME = 20 * SECOND;

export async function diagnose(workspace: Workspace): Promise<Reply<Diagnosis>> {
  const { checkout } = workspace;
  const diagnosis: Omit<Diagnosis, "ok"> = { findings: [], last_fired: {} };
  async function inspect(area: string, examine: (report: Report) => unknown): Promise<void> {
    const report: Report = (state, message, next) =>
      diagnosis.findings.push({ area, state, message, next: next ?? null });
    try {
      await examine(report);
    } catch (error) {
      const { message, hint } = toVouchError(error);
      report("problem", message, hint);
    }
  }

  await inspect("ledger", (report) => examineLedger(workspace, report));
  if (checkout) {
    await inspect("content", (report) => examineContent(workspace, report));
    await inspect("checks", (report) => examineChecks(workspace, checkout, report));
    for (const harness of HOOKED_HARNESSES)
      await inspect(harness, async (report) => {
        const settings = await HarnessSettings.load(checkout, harness);
        if (!(await examineHarness(workspace, checkout, settings, report))) return;
        const fired = lastFired(checkout, harness);
        diagnosis.last_fired[harness] = fired;
        if (Object.values(fired).every((at) => at === null))
          report("note", "No hook has fired yet.", settings.setup.trust.join(" "));
      });
    await inspect("other", (report) => examineOthers(workspace, checkout, report));
  }
  await inspect("secrets", async (report) => {
    for (const { what, place, remedy } of await exposuresOf(workspace))
      report("note", `Outside a worker's sandbox, an agent could read ${what} in ${place}.`, remedy);
  });
  return { ok: diagnosis.findings.every(({ state }) => state !== "problem"), ...diagnosis, notices: [] };
}

async function examineLedger({ checkout, isRemote, ledger }: Workspace, report: Report): Promise<void> {
  if (!isRemote && !(checkout && isSetUp(checkout)))
    return report("problem", "Vouch is not set up here.", "vouch init");
  const { tasks } = await ledger.call("ledger_health", {}, { rehearse: true });
  report(
    "ok",
    `${isRemote ? "The shared ledger" : checkout?.ledgerFile} is sound and writable, with ${plural(tasks, "task")}.`,
  );
}

async function examineContent(workspace: Workspace, report: Report): Promise<void> {
  const repository = workspace.checkout?.repository;
  if (!repository) return;
  const folder = new StoreFolder(repository, workspace.env);
  const flaw = await firstFlaw(workspace, folder);
  if (flaw !== null) report("problem", `${folder.path} ${flaw}.`, "vouch tidy");
  else if (existsSync(folder.path)) report("ok", `${folder.path} is sound.`);
}

function examineChecks(workspace: Workspace, { root, repository }: Checkout, report: Report): void {
  if (!repository) report("note", "This is not a git repository, so no run can count.", "git init");
  const { checks } = loadProject(root);
  if (checks.length === 0)
    report(
      "note",
      `${PROJECT_FILE} declares none. Tasks need one to be verified by a run; reviews of docs do not.`,
      existsSync(join(root, PROJECT_FILE)) ? `add [checks.NAME] to ${PROJECT_FILE}` : "vouch init",
    );
  for (const { check, command, shown } of checks.flatMap((check) => declaredJob(workspace, root, check))) {
    try {
      requireRunnable(command, check.name);
      report("ok", `${check.name}: ${shown}`);
    } catch (error) {
      const { message, hint } = toVouchError(error);
      report("problem", message, hint);
    }
  }
}

/** Says nothing where no agent without hooks is set up. */
function examineOthers({ env }: Workspace, checkout: Checkout, report: Report): void {
  const open = settingsFilesOf(checkout);
  if (!hasInstructions(open(INSTRUCTIONS_FILE))) return;
  report("ok", `${INSTRUCTIONS_FILE} has the block on working with Vouch.`);
  const { entry, file } = serverOfOthers(open);
  if (!entry) report("problem", `${file.name} has no MCP server vouch.`, "vouch setup other");
  else if (!entry.program) report("note", "The MCP server is not as setup writes it for any agent, and was not tried.");
  else if (startsThisVouch(entry.program, env)) report("ok", `The MCP server is in ${file.name}.`);
  else {
    const message = `The MCP server starts ${commandLine(entry.program)}, which is not this Vouch or not on PATH.`;
    report("problem", message, "vouch setup other");
  }
}

/** Returns whether the harness is set up at all. */
async function examineHarness(workspace: Workspace, checkout: Checkout, settings: HarnessSettings, report: Report) {
  const { harness, events } = settings;
  const { writableRoots, isUntested } = settings.setup;
  const setupCommand = `vouch setup ${harness}`;
  const [hooks, server] = [events.flatMap((event) => settings.hooks.on(event)), settings.server.entry];
  if (hooks.length === 0 && (!server || server.isShared)) {
    report("note", "Not set up.", setupCommand);
    return false;
  }

  const lacking = events.filter((event) => settings.hooks.on(event).length === 0);
  if (lacking.length > 0)
    report("problem", `${settings.hooks.file.name} has no Vouch hook on ${lacking.join(", ")}.`, setupCommand);
  if (settings.hooks.areOff)
    report("problem", `${settings.hooks.file.name} turns all hooks off.`, "Take that setting out.");
  if (hooks.some(({ isCurrent }) => !isCurrent))
    report("problem", `${settings.hooks.file.name} is not as this release writes it for this system.`, setupCommand);
  if (isUntested) report("note", "This set-up follows the documentation, and is untested with the program itself.");
  const isUsable = (what: string, { program }: Pick<Hook, "program">) => {
    if (!program) report("note", `${what} is of your own writing, and was not tried.`);
    else if (!startsThisVouch(program, workspace.env))
      report(
        "problem",
        `${what} starts ${commandLine(program)}, which is not this Vouch or not on PATH.`,
        setupCommand,
      );
    else return true;
    return false;
  };
  for (const hook of new Map(hooks.map((hook) => [hook.program?.join(), hook])).values())
    if (isUsable("A hook", hook))
      await probe(workspace, checkout, [...(hook.program ?? []), ...hookTail(harness)], report);

  if (!server) report("problem", `${settings.server.file.name} has no MCP server vouch.`, setupCommand);
  else if (isUsable("The MCP server", server)) report("ok", `The MCP server is in ${settings.server.file.name}.`);
  const { withheld } = settings.server;
  if (withheld.length > 0)
    report(
      server?.program ? "problem" : "note",
      `The MCP server is not passed ${withheld.join(", ")}, so its calls could go to another ledger or count as another's.`,
      server?.program ? setupCommand : `Pass them in ${settings.server.file.name}.`,
    );
  if (writableRoots && !settings.server.file.list(writableRoots.path).includes(ledgerFolder(checkout)))
    report("problem", "The ledger's folder is not a writable root, so `vouch run` fails in the sandbox.", setupCommand);
  return true;
}

async function probe({ env }: Workspace, { root }: Checkout, [program = "", ...args]: string[], report: Report) {
  const hook = spawn(program, args, { cwd: root, env, timeout: PROBE_TIME });
  hook.stdin?.on("error", () => {});
  hook.stdin?.end(JSON.stringify({ hook_event_name: PROBE_EVENT, session_id: "doctor", cwd: root }));
  const printed = [hook.stdout, hook.stderr].map((stream) => (stream ? text(stream) : ""));
  const [[answer = "", complaint = ""]] = await Promise.all([Promise.all(printed), once(hook, "close")]);
  if (answer.includes(PROBE_EVENT)) report("ok", `The hook runs: ${commandLine([program, ...args])}`);
  else report("problem", `The hook failed: ${clip(complaint.trim().split("\n")[0] || "it gave no answer", 300)}`);
}

function lastFired(checkout: Checkout, harness: HookedHarness): Record<HookEvent, string | null> {
  const latest = { start: 0, prompt: 0, before: 0, after: 0, stop: 0, end: 0 };
  for (const records of SessionRecords.all(checkout).filter(({ who }) => who?.via === harness))
    for (const { event, at } of records.journal())
      if (event !== "told" && event !== "proven") latest[event] = Math.max(latest[event], at);
  return Object.fromEntries(Object.entries(latest).map(([event, at]) => [event, at > 0 ? isoTime(at) : null])) as never;
}
