import { resolve } from "node:path";
import type { CallKind } from "../../core/activity/activity.ts";
import type { VouchCall } from "../../core/operation/side-effects.ts";
import { FULL_HARNESSES } from "../../harnesses/index.ts";
import type { ToolCall } from "../../harnesses/interface/hook-events.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { type Checkout, worktreeAt } from "../repository/repository.ts";
import { digest } from "../sessions/record-files.ts";
import type { ShellLine } from "../shell/shell.ts";

/** A tool call, with what it does and where. */
export interface ClassifiedCall extends ToolCall {
  id: string;
  key: string;
  kind: CallKind;
  /** The project's worktrees that it works in. An edit outside them has none. */
  worktrees: Checkout[];
  /** `checks` are those of its commands that are a test, lint, type check or declared check. */
  shell?: ShellLine & { checks: (readonly string[])[] };
  /** The calls of Vouch in it, and the folder that their paths start from. `isAll` says that it does nothing else. */
  vouch?: { calls: VouchCall[]; cwd: string; isAll: boolean };
  /** Whether its only change is that git moves content. */
  onlyMoves?: boolean;
  /** The files that it names, if it is an edit tool or an unknown one. */
  paths?: string[];
}

/** How many characters of a call's input are used to tell it from other calls. */
const KEY_LENGTH = 2000;

const isPlanFile = (path: string) => FULL_HARNESSES.some(({ planFiles }) => planFiles?.test(path));

export async function classifyCall(
  call: ToolCall,
  here: Checkout,
  cwd: string,
  env: Environment,
): Promise<ClassifiedCall> {
  const { action, inputText, tool } = call;
  const key = digest(`${tool} ${inputText.length} ${inputText.slice(0, KEY_LENGTH)}`);
  const known = { ...call, id: call.id ?? `call-${key}`, key };
  if (action.type === "shell")
    return { ...known, ...(await (await import("./shell-call.ts")).classifyShellLine(action, here, env)) };
  if (action.type === "vouch")
    return { ...known, kind: "vouch", worktrees: [here], vouch: { calls: [action], cwd, isAll: true } };
  if (action.type === "unknown") {
    const paths = action.paths.map((path) => resolve(cwd, path));
    return { ...known, kind: "change", worktrees: [here], ...(paths.length > 0 && { paths }) };
  }
  if (action.type !== "edit") return { ...known, kind: action.type, worktrees: [here] };

  const paths = action.paths.map((path) => resolve(cwd, path));
  if (paths.length > 0 && paths.every((path) => isPlanFile(path) && !worktreeAt(here, path)))
    return { ...known, kind: "other", worktrees: [here] };
  const worktrees = paths.length === 0 ? [here] : paths.flatMap((path) => worktreeAt(here, resolve(path, "..")) ?? []);
  return { ...known, kind: "edit", worktrees, paths };
}

/** Whether Vouch cannot tell that a tool leaves files alone. A tool other than the shell may misread a line as one. */
export const isUnknownChange = ({ action, kind }: ClassifiedCall): boolean =>
  action.type === "unknown" ||
  (action.type === "shell" && !!action.isForeign && !action.background && kind === "change");
