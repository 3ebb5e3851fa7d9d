import type { Output } from "../../../app/operations.ts";
import { describeStopped } from "../../../core/task/stopped-tasks.ts";
import type { DefinitionView } from "../../../ledger/definitions/definition-view.ts";
import { plural, someOf } from "../../../util/text/text.ts";
import { acceptanceOf, termRows } from "../../../wording/wording.ts";
import { columns, facts, type Rendering, type Screen, shorten } from "../../output/output.ts";

const stateOf = ({ state }: DefinitionView) => (state === "in-force" ? "in force" : state);

export function renderNoteOfDefinitions({ definitions }: Output<"propose_definition">, screen: Screen): Rendering {
  const lines = definitions.flatMap((view) => {
    const { definition, terms, problem } = view;
    const heading = `${screen.paint("bold", definition)} ${stateOf(view)}: ${terms?.purpose ?? problem}`;
    if (!terms || view.state === "retired") return [heading];
    const acceptance = acceptanceOf(terms);
    return [
      heading,
      ...facts(
        [
          ["acceptance", acceptance],
          ...termRows(terms),
          ["verified with", terms.verify_with],
          ["would stop", describeStopped(view.stops)],
        ],
        screen,
      ),
    ];
  });
  const current = definitions.find(({ state }) => state === "in-force");
  return { lines, next: current && `vouch add "TITLE" --definition ${current.name}` };
}

export function renderDefinitions({ items, more }: Output<"list_definitions">, screen: Screen): Rendering {
  if (items.length === 0) return { lines: ["There are no definitions."], next: "vouch definition propose FILE" };
  const rows = items.map((view) => [
    view.name,
    view.id,
    stateOf(view),
    shorten(view.terms?.purpose ?? view.problem ?? "", 100, screen),
  ]);
  return { lines: columns(rows), more: more ? `More: ${more}` : undefined, next: `vouch show ${items[0]?.id}` };
}

export function renderMoved({ definition, moved }: Output<"move_to_definition">): Rendering {
  const which = moved.length > 0 ? `: ${someOf(moved, moved.length, 20)}` : ".";
  return { lines: [`Moved ${plural(moved.length, "task")} to ${definition}${which}`], next: "vouch ready" };
}
