import { randomUUID } from "node:crypto";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { SECOND } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { SyncReport } from "../../core/sync/report.ts";
import { identifyProcess, isGone } from "../../system/process/process-status.ts";
import { quoted, someOf, unique } from "../../util/text/text.ts";
import { projectFacts } from "../facts/project-checks.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Address, apiOf, formatAddress, parseAddress, remoteAddress, tokenFor } from "./address.ts";
import { Api } from "./api.ts";
import type { SyncInput } from "./index.ts";
import { type Begun, Pass, type Passed } from "./pass.ts";
import { repliesFile } from "./replies-file.ts";
import { Tracker } from "./tracker.ts";

export async function syncGitHub(workspace: Workspace, input: SyncInput): Promise<Reply<SyncReport>> {
  const { ledger, checkout, signal, onProgress } = workspace;
  const users = (input.users ?? []).map(parseUser);
  const remote = await remoteAddress(workspace);
  const address = await chosenAddress(workspace, input, remote);
  const token = await tokenFor(workspace, address.host);
  const api = new Api(apiOf(address.host), token, signal, (wait) =>
    onProgress?.({ type: "worked", message: `Waiting ${Math.ceil(wait / SECOND)} s for GitHub's rate limit.` }),
  );
  const folder = checkout?.repository?.folder;
  const cache = folder && repliesFile(folder, formatAddress(address));
  if (cache) api.recall(cache);
  const { maskProse } = await workspace.secrets();
  // A token from `gh` is in no variable, so the filter does not know it by its value.
  const mask = (text: string) => maskProse(text.replaceAll(token, "[masked token]"));
  const tracker = await Tracker.open(api, address, mask);
  const around = { ledger, tracker, mask, project: await projectFacts(workspace) };

  const { repository, account } = tracker;
  const id = JSON.stringify({ ...identifyProcess(process.pid), run: randomUUID() });
  const { labels = [], tasks = [], drop = [], all = false, forget = false, retry = false, space } = input;
  const issues = (input.issues ?? []).map((given) => Number(String(given).replace("#", "")));
  const choice = { labels, issues, tasks, drop, users, all, forget, retry, space };
  const begin = (is_dry: boolean, approves: boolean, replaces?: string) =>
    ledger.call("begin_sync", {
      run: { id, is_dry, repository, account, address: tracker.address },
      remote: remote ? formatAddress(remote) : "",
      ...choice,
      approves,
      replaces,
    });
  const reply = (passed: Passed, flags?: Partial<SyncReport>): Reply<SyncReport> => ({
    repository: tracker.address,
    dry_run: false,
    needs_approval: false,
    ...passed,
    ...flags,
    requests: api.requests,
    notices: [...[...tracker.lacks].map(lacking), ...withheldNotices(foreseen)],
  });

  let approves = input.yes ?? false;
  const foreseen = await begin(true, false);
  if (input.dry_run || !(approves || foreseen.is_approved)) {
    const plan = await new Pass(around, foreseen).run();
    if (input.dry_run) return reply(plan, { dry_run: true });
    if (plan.items.some(({ pushed }) => pushed.length > 0)) {
      const shown = reply(plan, { needs_approval: true });
      approves = foreseen.may_approve && (await workspace.confirmSync?.(shown)) === true;
      if (!approves) return shown;
    } else approves = foreseen.was_approved;
  }

  const begun = await inTurn(workspace, api, (replaces) => begin(false, approves, replaces));
  let isWhole = false;
  try {
    const passed = await new Pass(around, begun).run();
    isWhole = true;
    return reply(passed);
  } finally {
    // If this fails, the lease runs out by itself.
    await ledger.call("end_sync", { repository, holder: id }).catch(() => {});
    if (cache) api.remember(cache, isWhole);
  }
}

const lacking = (feature: string): Notice => ({
  code: "NOT_SYNCED",
  message: `This GitHub host has no ${feature}, so those stay in the ledger alone.`,
});

/** Only the issues are named, since the caller may not be allowed to know of their tasks. */
function withheldNotices({ withheld }: Begun): Notice[] {
  return unique(withheld.map(({ why }) => why)).map((reason) => {
    const issues = withheld.filter(({ why }) => why === reason).map(({ issue }) => `#${issue}`);
    return { code: "NOT_SYNCED", message: `Not synced, since the task is ${reason}: ${someOf(issues.reverse())}.` };
  });
}

function parseUser(pair: string): { login: string; name: string } {
  const [, login, name] = /^@?([\w-]{1,39})\s*=\s*(.+)$/.exec(pair) ?? [];
  if (login && name) return { login, name };
  throw new VouchError(
    "invalid_input",
    `${quoted(pair)} does not say whose a login is.`,
    'Write it as "alee=Ann Lee".',
  );
}

/** The one that is named; or else that of an earlier sync from this remote; or else the remote's own. */
async function chosenAddress({ ledger, env }: Workspace, input: SyncInput, remote: Address | undefined) {
  const named = input.repo ?? env.GH_REPO;
  if (named) return parseAddress(named, env);
  const { items } = await ledger.call("list_syncs", {});
  const own = remote ? formatAddress(remote) : "";
  if (remote && items.some(({ address }) => address === own)) return remote;
  const earlier = remote ? items.filter((sync) => sync.remote === own) : items;
  const [only] = earlier;
  if (only && earlier.length === 1) return parseAddress(only.address, env);
  if (remote && !only) return remote;
  const why = only ? "Several repositories are synced from here." : "This clone has no remote on GitHub.";
  throw new VouchError("not_found", why, "Name the repository with --repo [HOST/]OWNER/NAME.");
}

/** Waits a while for another sync of the repository to end. One whose process is gone is not waited for. */
async function inTurn({ ledger }: Workspace, api: Api, begin: (replaces?: string) => Promise<Begun>): Promise<Begun> {
  const hasDied = (holder: string) => {
    try {
      return isGone(JSON.parse(holder));
    } catch {
      return false;
    }
  };
  for (let waited = 0, pause = 100; ; waited += pause, pause = Math.min(2 * pause, 2 * SECOND)) {
    const { items } = await ledger.call("list_syncs", {});
    for (const dead of [...items.flatMap(({ holder }) => (holder && hasDied(holder) ? holder : [])), undefined]) {
      try {
        return await begin(dead);
      } catch (error) {
        if (!(error instanceof VouchError && error.code === "run_held") || waited >= LIMITS.retryAfterMs) throw error;
      }
    }
    await api.pause(pause);
  }
}
