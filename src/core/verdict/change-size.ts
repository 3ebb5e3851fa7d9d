import { plural } from "../../util/text/text.ts";

/** The lines are null where they were not counted. */
export interface Size {
  files: number;
  added: number | null;
  removed: number | null;
}

/** As in "3 files, +41 -6". */
export function describeSize({ files, added, removed }: Size): string {
  if (files === 0) return "no change";
  return added === null ? plural(files, "file") : `${plural(files, "file")}, +${added} -${removed}`;
}
