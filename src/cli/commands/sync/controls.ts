import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import { escapeControls, escapedCopy } from "../../../util/text/escape.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { painterFor } from "../../output/colours.ts";
import { planLines } from "./render.ts";

/** At a terminal, the person sees the whole of the first push, and is asked. */
export async function syncControls({ env, stdio, json }: CommandContext): Promise<CallControls> {
  if (json || !stdio.isTerminal(STDERR)) return {};
  const onProgress: CallControls["onProgress"] = (progress) => {
    if (progress.type === "worked") stdio.print(STDERR, `${progress.message}\n`);
  };
  if (!process.stdin.isTTY) return { onProgress };
  const { isAnsweredYes } = await import("../../output/confirm.ts");
  const paint = painterFor(STDERR, env, stdio);
  return {
    onProgress,
    confirmSync(plan) {
      const lines = planLines(escapedCopy(plan), { paint, full: true });
      const question = paint("bold", `Send this to ${escapeControls(plan.repository)}?`);
      return isAnsweredYes(`${lines.join("\n")}\n\n${question}`);
    },
  };
}
