import { LIMITS } from "../../core/input/limits.ts";
import { formatRef, tryPath, tryRef } from "../../core/input/refs.ts";
import type { Row } from "../../store/store.ts";
import { compareText, grouped, unique } from "../../util/text/text.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "./entries.ts";

export type Link = Pick<Row<"links">, "role" | "target"> & { target_id?: number | null };

export async function addLinks({ db }: Context, entry: Entry, links: readonly Link[]): Promise<void> {
  for (let at = 0; at < links.length; at += 1000) {
    await db
      .insertInto("links")
      .values(
        links
          .slice(at, at + 1000)
          .map(({ role, target, target_id = null }) => ({ entry_id: entry.id, role, target, target_id })),
      )
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** The one spelling under which a trail's ref, or a reference in prose, is stored and looked up. */
export function refKey(text: string): string {
  const ref = /^\d+$/.test(text) ? undefined : tryRef(text);
  const spelling = ref ? formatRef(ref) : text.startsWith("./") ? (tryPath(text) ?? text) : text;
  return [...spelling.toLowerCase()].slice(0, LIMITS.pathLength + "asset:".length).join("");
}

const FORGE_PATHS: [RegExp, string][] = [
  [/\/(?:pull|pulls|merge_requests|pull-requests)\/(\d+)\b/, "pr#"],
  [/\/issues\/(\d+)\b/, "issue#"],
  [/\/commits?\/([0-9a-f]{7,64})\b/, ""],
];

/** A ref's key, with the short form of a forge's URL and the bare path of a file, so that either spelling finds it. */
export function refKeys(text: string): string[] {
  const key = refKey(text);
  const short = FORGE_PATHS.flatMap(([pattern, prefix]) => {
    const id = key.startsWith("http") ? pattern.exec(key)?.[1] : undefined;
    return id === undefined ? [] : prefix + id;
  });
  return unique([key, ...short, key.replace(/^(file|commit):/, "")]);
}

/** The attachments that the caller may know of. */
export function visibleAttachments(context: Context) {
  return context.db
    .selectFrom("links")
    .where("role", "=", "attachment")
    .where((link) =>
      link.or([
        link("target_id", "is", null),
        link.exists(
          visibleEntries(context).select("entries.id").where("entries.id", "=", link.ref("links.target_id").$notNull()),
        ),
      ]),
    );
}

/** Whom each entry mentions, and what is attached to it. */
export async function addressesOf(context: Context, entries: readonly Entry[]) {
  const ids = [0, ...entries.map(({ id }) => id)];
  const columns = ["entry_id", "role", "target"] as const;
  const links = await context.db
    .selectFrom("links")
    .select(columns)
    .where("entry_id", "in", ids)
    .where("role", "in", ["mention", "attachment"])
    .execute();
  const attached = links.some(({ role }) => role === "attachment")
    ? await visibleAttachments(context).select(columns).where("entry_id", "in", ids).execute()
    : [];
  const linksOf = grouped(
    [...links.filter(({ role }) => role === "mention"), ...attached],
    ({ entry_id, role }) => `${entry_id} ${role}`,
  );
  const targets = (entry: Entry, role: Link["role"]) =>
    linksOf(`${entry.id} ${role}`)
      .map(({ target }) => target)
      .sort(compareText);
  return (entry: Entry) => ({ mentions: targets(entry, "mention"), attachments: targets(entry, "attachment") });
}
