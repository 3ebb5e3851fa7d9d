import type { Output } from "../../../app/operations.ts";
import { joined, plural } from "../../../util/text/text.ts";
import { modeText } from "../../../wording/mode-text.ts";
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
      ...items.flatMap((file) => [
        "",
        `${paint("bold", file.path)}  ${joined([file.change, modeText(file), file.reason], "; ")}`,
        ...file.lines.map(painted),
      ]),
      ...(unnamed > 0 ? ["", `… and ${plural(unnamed, "more file")}, which the handoff does not name.`] : []),
    ],
    more: more === null ? undefined : `The rest: ${more}`,
    next: `vouch show ${task}`,
  };
}
