import type { Notice } from "../../core/errors/notices.ts";
import { someOf } from "../../util/text/text.ts";

/** The copy that is made before an upgrade. To open it would upgrade it, and then it would serve no purpose. */
export const BEFORE_UPGRADE = /^format-\d+\.db$/;

/** Names the backups in `folder` that an erasure has reached, and those that it has not. */
export function backupNotices(
  folder: string,
  { reached, missed }: Record<"reached" | "missed", string[]>,
  isDryRun: boolean,
): Notice[] {
  const notice = (code: Notice["code"], files: string[], what: string): Notice[] =>
    files.length > 0 ? [{ code, message: `${what}, in ${folder}: ${someOf(files)}.` }] : [];
  return [
    ...notice("BACKUPS_ERASED", reached, `It ${isDryRun ? "would also be" : "is also"} erased from these backups`),
    ...notice("NOT_SCRUBBED", missed, "These may still hold it, so delete them"),
  ];
}
