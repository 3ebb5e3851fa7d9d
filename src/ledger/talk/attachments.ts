import { VouchError } from "../../core/errors/errors.ts";
import { listOf, optional, reference } from "../../core/input/input-fields.ts";
import { formatRef, parseRef, type Ref, tryPath, tryRef } from "../../core/input/refs.ts";
import type { Restriction } from "../../store/store.ts";
import { quoted } from "../../util/text/text.ts";
import { disclose } from "../access/label.ts";
import { isOpenTo } from "../access/restriction.ts";
import type { Context } from "../context/context.ts";
import { findEntry, loadEntry, notFound } from "../entries/entries.ts";
import type { Link } from "../entries/links.ts";
import { resolveSource } from "../sources/sources.ts";
import { wholeRestrictionOf } from "../tasks/task-permissions.ts";

export const attachmentsField = () =>
  optional(listOf(reference()), "Tasks, notes, messages, assets or repository files to point to, by id or path");

/**
 * Attaching something gives nobody access to it. A repository file is assumed to exist where no checkout is at hand.
 */
export async function attachmentLinks(
  context: Context,
  readers: Restriction,
  refs: readonly string[] = [],
): Promise<Link[]> {
  const links: Link[] = [];
  for (const given of refs) {
    const ref = await refOfAttachment(context, given);
    if (ref.type === "file") {
      if (context.files && (await resolveSource(context, ref)).status === "unavailable") throw notFound(ref);
      links.push({ role: "attachment", target: formatRef(ref) });
      continue;
    }
    const target = await loadEntry(context, formatRef(ref));
    links.push({ role: "attachment", target: target.ref, target_id: target.id });
    if (!isOpenTo(await wholeRestrictionOf(context, target), readers)) {
      disclose(context, target.ref);
      context.tell("ATTACHMENT_RESTRICTED", `Those who may not read ${target.ref} will not see that it is attached.`);
    }
  }
  return links;
}

/** A bare path is the asset there, or else the repository's file if a checkout can show that it exists. */
async function refOfAttachment(context: Context, given: string): Promise<Ref> {
  const path = tryRef(given) || given.includes(":") ? undefined : tryPath(given);
  if (path === undefined) return parseRef(given);
  if (await findEntry(context, { type: "asset", path })) return { type: "asset", path };
  const file = { type: "file", path } as const;
  if (context.files && (await resolveSource(context, file)).status !== "unavailable") return file;
  const hint = "Name a task, note or message by its id, such as T-7, or a file by its path from the top.";
  throw new VouchError("not_found", `There is no asset or file ${quoted(given)}.`, hint);
}
