import { setTimeout as sleep } from "node:timers/promises";
import { modelFailed, VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Answered, ModelCallStart } from "../../core/model-call/model-call.ts";
import { MODEL_CALL_LEASE, type ModelCallLease } from "../../core/model-call/model-call.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { ask, whyUnanswered } from "../../models/models.ts";
import type { Profile } from "../../models/profile-schema.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { clip } from "../../util/text/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { spaceMeter } from "./space-meter.ts";

const WATCH_INTERVAL = 250;

/** The ledger's part in one request to a model. */
export interface Consultation<Kept, Basis> {
  /** What the spend is for. */
  purpose: string;
  profile: Profile;
  begin(): Promise<Reply<ModelCallStart<Kept, Basis>>>;
  finish(answered: Answered<Basis>): Promise<Reply<Kept>>;
}

/** A hash of those settings of a profile that could change an answer. */
export function judgeOf({
  name: _name,
  price: _price,
  timeout_ms: _timeout,
  retries: _retries,
  ...settings
}: Profile): string {
  return fingerprint(settings);
}

const interrupted = () => new VouchError("interrupted", "The call was interrupted.", "No answer was kept. Ask again.");

/** Gives the answer that the ledger has kept, or waits for whoever is asking the same, or else asks. */
export async function consult<Kept extends object, Basis>(
  workspace: Workspace,
  consultation: Consultation<Kept, Basis>,
): Promise<Reply<Kept>> {
  const earlier: Notice[] = [];
  for (;;) {
    const opening = await consultation.begin();
    earlier.push(...opening.notices);
    if ("awaited" in opening) await awaitLease(workspace, opening.awaited);
    else {
      const kept =
        "kept" in opening
          ? { ...opening.kept, notices: [] }
          : await withLease(workspace, opening.turn, () => askAndFinish(workspace, consultation, opening));
      const { notices } = await workspace.ledger.call("pending_notices", {});
      return { ...kept, notices: [...earlier, ...kept.notices, ...notices] };
    }
  }
}

async function askAndFinish<Kept, Basis>(
  workspace: Workspace,
  { purpose, profile, finish }: Consultation<Kept, Basis>,
  { space, prompt, basis }: Extract<ModelCallStart<Kept, Basis>, { turn: ModelCallLease }>,
): Promise<Reply<Kept>> {
  const { env, signal, onProgress } = workspace;
  onProgress?.({ type: "asking", profile: profile.name });
  const attempt = await ask(profile, prompt, spaceMeter(workspace, purpose, space), { env, signal });
  if (attempt.outcome === "interrupted") throw interrupted();
  if (attempt.outcome === "usage-limit")
    throw new VouchError("model_failed", whyUnanswered(attempt), "Add credit or wait, or ask with another profile.");
  if (attempt.outcome !== "answered") throw modelFailed(whyUnanswered(attempt));
  return finish({ basis, model: attempt.usage.model || (profile.model ?? profile.name), text: attempt.text });
}

/** Keeps the lease while `work` runs. A failure to renew or end it is ignored: the lease lapses by itself, and the answer is paid for. */
async function withLease<Result>(
  { ledger }: Workspace,
  turn: ModelCallLease,
  work: () => Promise<Result>,
): Promise<Result> {
  const renewal = setInterval(() => ledger.call("renew_turn", turn).catch(() => {}), MODEL_CALL_LEASE / 4);
  let failure: string | undefined;
  try {
    return await work();
  } catch (error) {
    // Only the model's failure is shared with those who wait. Any other error is this caller's own.
    if (error instanceof VouchError && error.code === "model_failed")
      failure = clip(error.message.replaceAll("\0", "").toWellFormed(), LIMITS.lineLength);
    throw error;
  } finally {
    clearInterval(renewal);
    await ledger.call("end_turn", { ...turn, failure }).catch(() => {});
  }
}

async function awaitLease({ ledger, signal, onProgress }: Workspace, turn: ModelCallLease): Promise<void> {
  onProgress?.({ type: "sharing_call" });
  for (;;) {
    await sleep(WATCH_INTERVAL, undefined, { signal }).catch(() => Promise.reject(interrupted()));
    const { running, failure } = await ledger.call("watch_turn", turn);
    if (failure !== null) throw modelFailed(failure);
    if (!running) return;
  }
}
