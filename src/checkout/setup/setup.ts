import which from "which";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { Reply } from "../../core/operation/operation.ts";
import {
  HARNESS_CHOICES,
  HARNESSES,
  HOOKED_HARNESSES,
  type HookedHarness,
  OTHER_PROGRAMS,
} from "../../harnesses/index.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { unique } from "../../util/text/text.ts";
import { type Checkout, gitCheckout, isSetUp, requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { HarnessSettings, ledgerFolder } from "./harness-settings.ts";
import { setUpOthers } from "./other-agents.ts";
import type { ServerSettings } from "./server-settings.ts";
import { type OpenFile, type SettingsFile, settingsFilesOf } from "./settings-file.ts";
import { isOnPath, programWords } from "./vouch-command.ts";
import { addWritableRoots, removeWritableRoots } from "./writable-roots.ts";

/** `other` is any agent that Vouch has no hooks for. */
type Target = HookedHarness | "other";

export interface SetupResult {
  /** The one that was named, if any. */
  harness: Target | null;
  /** Those that were set up or removed. */
  harnesses: Target[];
  removed: boolean;
  /** Each file, with what was done to it. */
  files: { file: string; change: SettingsFile["change"]; edits: string[] }[];
  /** The steps that are left for the user. */
  steps: string[];
}

/** The edits for one target, before they are saved. */
interface Plan {
  edits: { file: SettingsFile; edits: string[] }[];
  server: ServerSettings;
  steps: string[];
}

const COMMIT_STEP = "Commit these files if agents are to work in other worktrees, which have only what is committed.";

export async function setUpHarness(
  { checkout: found, env, ledger, isRemote }: Workspace,
  {
    harness: named,
    remove = false,
  }: { harness?: Target | (typeof OTHER_PROGRAMS)[number] | undefined; remove?: boolean | undefined },
): Promise<Reply<SetupResult>> {
  const harness: Target | undefined = named && (HOOKED_HARNESSES.find((name) => name === named) ?? "other");
  const checkout = found ?? gitCheckout(requireRepository(null));
  const open = settingsFilesOf(checkout);
  const targets = harness ? [harness] : remove ? [...HOOKED_HARNESSES, "other" as const] : installedTargets(env);
  const plans: (Plan & { target: Target })[] = [];
  for (const target of targets) {
    const plan =
      target === "other"
        ? await setUpOthers(checkout, open, programWords(env), remove)
        : await planFor(checkout, open, target, env, remove);
    if (harness || !remove || plan.edits.some(({ edits }) => edits.length > 0)) plans.push({ ...plan, target });
  }
  const edits = plans.flatMap((plan) => plan.edits);
  const files = unique(edits.map(({ file }) => file));

  const notices: Notice[] = [];
  // Hooks stay silent where there is no ledger.
  if (!remove && !isRemote && !isSetUp(checkout)) {
    await ledger.call("establish_ledger", {});
    notices.push({ code: "NO_CHECKS", message: "This project declares no checks yet.", next: "vouch init" });
  }
  for (const file of files) file.save(remove);
  if (!remove && !isOnPath(env)) {
    const message = "vouch is not on PATH, so the settings name this installation, and agents cannot type `vouch run`.";
    notices.push({ code: "NOT_ON_PATH", message: `${message} Install it globally, then run this again.` });
  }
  for (const { target, server } of plans) {
    if (target !== "other" && !remove && (await HARNESSES[target].loadSetup()).setup.isUntested)
      notices.push({
        code: "UNTESTED_HARNESS",
        message: `The set-up for ${target} follows its documentation, and is untested with the program itself.`,
      });
    if (!server.entry || server.entry.program) continue;
    const passing = server.withheld.length > 0 ? ` See that it is passed ${server.withheld.join(", ")}.` : "";
    const message = `${server.file.name} has a vouch server of your own, which was left as it is.${passing}`;
    notices.push({ code: "OWN_SERVER", message });
  }
  const isToCommit = files.some(({ change }) => change !== "unchanged") && programWords(env).join() === "vouch";
  return {
    harness: harness ?? null,
    harnesses: plans.map(({ target }) => target),
    removed: remove,
    files: files.map((file) => ({
      file: file.name,
      change: file.change,
      edits: edits.flatMap((edit) => (edit.file === file ? edit.edits : [])),
    })),
    steps: remove ? [] : [...plans.flatMap(({ steps }) => steps), ...(isToCommit ? [COMMIT_STEP] : [])],
    notices,
  };
}

function installedTargets(env: Environment): Target[] {
  const isInstalled = (program: string) => which.sync(program, { path: env.PATH, nothrow: true }) !== null;
  const targets: Target[] = [
    ...HOOKED_HARNESSES.filter((name) =>
      [HARNESSES[name].program, ...(HARNESSES[name].otherPrograms ?? [])].some(isInstalled),
    ),
    ...(OTHER_PROGRAMS.some(isInstalled) ? ["other" as const] : []),
  ];
  if (targets.length > 0) return targets;
  throw new VouchError(
    "program_not_found",
    "No coding agent was found on PATH.",
    `Name yours: vouch setup NAME, with ${HARNESS_CHOICES}. For any other agent: vouch setup other`,
  );
}

async function planFor(
  checkout: Checkout,
  open: OpenFile,
  harness: HookedHarness,
  env: Environment,
  remove: boolean,
): Promise<Plan> {
  const settings = await HarnessSettings.load(checkout, harness, open);
  const { hooks, server } = settings;
  const [folder, program] = [ledgerFolder(checkout), programWords(env)];
  const hookEdits = remove ? hooks.remove() : hooks.add(program);
  const serverEdits = remove
    ? [
        ...(server.entry?.program && !server.entry.isShared ? server.remove() : []),
        ...removeWritableRoots(settings, folder),
      ]
    : [...server.add(program), ...addWritableRoots(settings, folder, env)];
  const edits = [
    { file: hooks.file, edits: hookEdits },
    { file: server.file, edits: serverEdits },
  ];
  return { edits, server, steps: settings.setup.trust };
}
