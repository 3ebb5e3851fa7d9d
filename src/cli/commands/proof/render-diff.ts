import type { Output } from "../../../app/operations.ts";
import { plural } from "../../../util/text/text.ts";
import type { Colour } from "../../output/colours.ts";
import type { Rendering, Screen } from "../../output/output.ts";

const COLOURS: Record<string, Colour> = { "+": "green", "-": "red", "@": "cyan" };

export function renderDiff({ task, total, items, more }: Output<"diff_task">, { paint }: Screen): Rendering {
  const painted = (line: string) => {
    const colour = COLOURS[line.charAt(0)];
    return colour ? paint(colour, line) : line;
  };
  const unnamed = more === null ? total - items.length : 0;
  return {
    lines: [
      `${task} changed ${plural(total, "file")}.`,
      ...items.flatMap(({ path, change, modes, lines, reason }) => [
        "",
        `${paint("bold", path)}  ${change}${modes ? ` from mode ${modes.before} to ${modes.after}` : ""}${reason ? `; ${reason}` : ""}`,
        ...lines.map(painted),
      ]),
      ...(unnamed > 0 ? ["", `… and ${plural(unnamed, "more file")}, which the handoff does not name.`] : []),
    ],
    more: more === null ? undefined : `The rest: ${more}`,
    next: `vouch show ${task}`,
  };
}
