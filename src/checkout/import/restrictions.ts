import { VouchError } from "../../core/errors/errors.ts";
import { CLASSIFICATIONS } from "../../core/task/entry-kinds.ts";
import { quoted, shellWord, someOf } from "../../util/text/text.ts";
import type { ForeignTask } from "./foreign-task.ts";

/** The access restrictions found in a file. Its groups may not exist here, so the importer must choose the readers. */
export class ImportedRestrictions {
  readonly #groups = new Set<string>();
  readonly #classifications = new Set<string>();

  add({ group, classification }: ForeignTask["readers"]): void {
    if (group) this.#groups.add(group);
    if (classification) this.#classifications.add(classification.toLowerCase());
  }

  requireSettledBy(given: { group?: string | undefined; classification?: string | undefined }): void {
    const groups = given.group === undefined ? [...this.#groups] : [];
    const levels = given.classification === undefined ? [...this.#classifications] : [];
    const highest = CLASSIFICATIONS.findLast((level) => levels.includes(level)) ?? "LEVEL";
    const open = [
      {
        name: "group",
        values: groups,
        keeps: groups.length === 1 ? shellWord(groups[0] as string) : "NAME",
        lifts: "none",
      },
      { name: "classification", values: levels, keeps: highest, lifts: CLASSIFICATIONS[0] },
    ].filter(({ values }) => values.length > 0);
    if (open.length === 0) return;
    const said = open.map(({ name, values }) => `${name} ${someOf(values.map((value) => quoted(value)))}`);
    const options = (which: "keeps" | "lifts") => open.map((one) => `--${one.name} ${one[which]}`).join(" ");
    throw new VouchError(
      "invalid_input",
      `Some of its tasks are restricted (${said.join("; ")}), and here everyone could read them.`,
      `Add ${options("keeps")} to restrict all its tasks, or ${options("lifts")} to open them all. Or import the restricted rows from a file of their own.`,
    );
  }
}
