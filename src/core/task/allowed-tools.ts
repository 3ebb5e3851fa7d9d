import { quoted, someOf } from "../../util/text/text.ts";
import type { DescribedCall } from "../operation/side-effects.ts";
import { coversTool } from "./definition.ts";

// Which tool calls the holder of a task with a definition may make.

/** What one held task allows. `halted` says why it allows nothing, and then the task may be nameless. */
export type Confinement =
  | { task: string; definition: string; tools: string[]; scope: string[] | null; reviews?: string[] }
  | { halted: string };

export interface ToolUse {
  /** The harness's name for the tool. */
  tool: string;
  /**
   * The names by which definitions know the tool. A definition must declare all of them, or else the harness's own
   * name.
   */
  aliases: string[];
  /** Where the call does nothing but use Vouch, this is what it uses. */
  own: DescribedCall[] | null;
}

/** A harness needs these tools to load any other, including Vouch's. */
const TOOL_LOADERS = ["ToolSearch", "tool_search"];

/** Besides reading, a halted holder may use these, to report and to release the task. */
export const WHILE_HALTED = [
  ...["describe_operation", "add_task_note", "share_context", "send_message", "acknowledge"],
  ...["set_status todo", "set_status blocked", "set_status failed", "reject_task"],
];

const isAllowedWhileHalted = ({ act, isRead, writes, starts }: DescribedCall): boolean =>
  act === null || (isRead && !writes && !starts) || WHILE_HALTED.some((allowed) => `${act} `.startsWith(`${allowed} `));

type Limits = Exclude<Confinement, { halted: string }>;

const declares = ({ tools }: Limits, ...names: string[]) => names.some((name) => coversTool(tools, `tool:${name}`));

const mayWrite = (limits: Limits) => declares(limits, "Write", "Edit");

/** What a call of Vouch would do that its holder has no tool for. With a shell, it could do all of that anyway. */
function excessOf(limits: Limits, { writes, starts, reviews }: DescribedCall): string | undefined {
  if (declares(limits, "Bash")) return undefined;
  if (starts === "programs") return "would start other programs, or reach another service";
  if (starts === "model" && !reviews?.every((review) => limits.reviews?.includes(review))) return "would call a model";
  return writes && !mayWrite(limits) ? `would write ${someOf(writes) || "files"}` : undefined;
}

function allowedOfVouch(limits: Limits): string {
  if (declares(limits, "Bash")) return "vouch commands";
  const reviews = limits.reviews?.length ? " and the reviews that the task requires" : "";
  const which = `${mayWrite(limits) ? "" : "write no file and "}start nothing but the project's checks${reviews}`;
  return `vouch commands that ${which}, with no pipe, variable or substitution`;
}

/** Why the call is denied, if it is. */
export function toolDenial(confinement: Confinement, { tool, aliases, own }: ToolUse): string | undefined {
  if (TOOL_LOADERS.includes(tool)) return undefined;
  if ("halted" in confinement) {
    if (own?.every(isAllowedWhileHalted)) return undefined;
    return `no tool is allowed, since ${confinement.halted}. You can still read, report and let go: vouch status, vouch note, vouch release.`;
  }
  const { task, definition, tools } = confinement;
  const isDeclared = (name: string) => declares(confinement, name);
  if (isDeclared(tool) || (aliases.length > 0 && aliases.every(isDeclared))) return undefined;
  const declared = tools.length > 0 ? someOf(tools, tools.length, 20) : "none";
  const allowed = `${declared}. You may also use ${allowedOfVouch(confinement)}.`;
  if (!own) return `${quoted(tool)} is not among the tools that ${definition} declares for ${task}: ${allowed}`;
  for (const call of own) {
    const excess = excessOf(confinement, call);
    if (excess)
      return `${quoted(call.name)} ${excess}. The tools that ${definition} declares for ${task} are: ${allowed}`;
  }
  return undefined;
}
