import type { JournalEntry } from "../../core/activity.ts";
import { claimsCompletion } from "../../core/completion.ts";
import { VouchError } from "../../core/errors.ts";
import { readRequest } from "../../core/request.ts";
import { measureTask } from "../facts/proof.ts";
import { worktreeAt } from "../locate.ts";
import { forgetOldAgents } from "./agent-records.ts";
import { attend, depart } from "./attend.ts";
import type { Briefing, HarnessEvent, Reaction } from "./event.ts";
import type { Scene } from "./observe.ts";
import { digest } from "./records.ts";

type SessionEvent = Exclude<HarnessEvent, { type: "before" | "after" }>;

/** The folder that the harness reports, and then the worktree that the agent went on to, if that is another. */
type Scenes = [Scene, ...Scene[]];

export async function react(scenes: Scenes, event: SessionEvent): Promise<Reaction | null> {
  const [scene] = scenes;
  const log = (more?: { claimed: boolean; reminded: boolean }) =>
    scene.records.log({ at: Date.now(), event: event.type, place: digest(scene.checkout.root), ...more });
  if (event.type === "stop") {
    const claimed = !event.isRepeat && claimsCompletion(event.message);
    const reminder = claimed ? await remind(scenes) : null;
    log(claimed ? { claimed, reminded: reminder !== null } : undefined);
    return reminder;
  }
  // What a parent says to its subagent is not the person's word either.
  if (event.type === "prompt" && (event.text === null || scene.told.subagent !== null)) return null;
  log();
  switch (event.type) {
    case "start": {
      const arrival = event.source === "resume" ? "resumed" : "new";
      const news = await attend(scene, { arrival, isClear: event.source === "clear" });
      if (event.source === "new") forgetOldAgents(scene.checkout, Date.now());
      return brief(scenes.at(-1) ?? scene, news);
    }
    case "prompt": {
      const { notices, read_only } = await attend(scene, { request: readRequest(event.text ?? "") });
      const briefing = event.briefs ? await brief(scenes.at(-1) ?? scene, { notices, read_only }) : null;
      if (briefing?.status) return briefing;
      return notices.length > 0 || read_only ? { type: "news", notices, read_only } : null;
    }
    case "end":
      await depart(scene);
      return null;
  }
}

async function brief(scene: Scene, { read_only, notices }: Pick<Briefing, "read_only" | "notices">): Promise<Briefing> {
  const { ledger } = scene;
  const {
    refs: [ref, ...other_tasks],
    worktree,
  } = await ledger.call("own_work", {});
  const waiting = await ledger.call("catch_up", { limit: 3 });
  const common = { type: "briefing", other_tasks, read_only, waiting, notices } as const;
  if (ref === undefined) {
    const ready = await ledger.call("ready_tasks", { limit: 1 });
    return { ...common, status: null, ready: ready.total, notices: [...notices, ...(await heldHere(scene))] };
  }
  const place = (worktree && worktreeAt(scene.checkout, worktree)) || scene.checkout;
  const { measured } = await measureTask({ ...scene, checkout: place }, ref, { orContract: true });
  return { ...common, status: await ledger.call("task_status", { task: ref }, { measured }), ready: 0 };
}

/** That another session holds a task in this very worktree, or that the caller has lost one, is worth knowing. */
async function heldHere({ ledger }: Scene): Promise<Briefing["notices"]> {
  try {
    await ledger.call("proof_plan", {});
    return [];
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return error.code === "no_task" ? [] : [{ code: error.code, message: error.message }];
  }
}

async function remind(scenes: Scenes): Promise<Reaction | null> {
  const [{ records, told }] = scenes;
  const journal = records.journal();
  const sincePrompt = journal.slice(journal.findLastIndex(({ event }) => event === "prompt") + 1);
  const has_worked = sincePrompt.some(isEdit);
  for (const scene of scenes.toReversed()) {
    const is_guest =
      told.subagent !== null && (records.whereabouts(null)?.worktree ?? scene.checkout.root) === scene.checkout.root;
    const { refs } = await scene.ledger.call("claimed_work", {}, { measured: { has_worked, is_guest } });
    for (const task of refs) {
      const { measured } = await measureTask(scene, task, { orContract: true });
      const { status } = await scene.ledger.call("remind_once", { task }, { measured });
      if (status) return { type: "reminder", status };
    }
    if (refs.length > 0) break;
  }
  return null;
}

const isEdit = (entry: JournalEntry) => "kind" in entry && entry.kind === "edit" && entry.outcome !== "denied";
