import type { FileDiff } from "../core/measurement/file-diff.ts";

const KINDS: Record<string, string> = { 100644: "plain file", 100755: "executable", 120000: "symbolic link" };

const kindOf = (mode: string) => KINDS[mode] ?? `mode ${mode}`;

/** What kind of file it is or has become. Null where there is nothing to say. */
export function modeText({ mode, modes }: Pick<FileDiff, "mode" | "modes">): string | null {
  if (modes) return `${kindOf(modes.before)} → ${kindOf(modes.after)}`;
  return mode ? kindOf(mode) : null;
}
