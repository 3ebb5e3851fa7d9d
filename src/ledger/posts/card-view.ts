import { clip, compareText } from "../../util/text/text.ts";
import { visibleEntries } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import { marksOn } from "../entries/marks.ts";
import { contentOf } from "../entries/versions.ts";

// Polls, events and documents are messages with a card.

export interface CardDetail {
  options?: string[];
  starts_at?: string;
  /** The entry of a document's asset. */
  asset?: number;
}

export interface ChoiceCard {
  options: { option: string; people: string[] }[];
  /** What agents propose for their people, which does not count until it is confirmed. */
  proposals: { person: string; option: string; by: string }[];
  starts_at: string | null;
  closed: boolean;
}

/** A card that shows the present version of its document. */
export interface DocumentCard {
  asset: string;
  path: string;
  version: number;
  status: string;
  preview: string;
}

const RSVP_OPTIONS = ["yes", "no", "maybe"];

const detailOf = (entry: Entry): CardDetail => JSON.parse(entry.detail ?? "{}");

export const optionsOf = (entry: Entry): string[] => detailOf(entry).options ?? RSVP_OPTIONS;

export const isClosed = async (context: Context, card: Entry): Promise<boolean> =>
  card.status === "retired" || (await marksOn(context, card, ["closed"])).length > 0;

export async function cardOf(context: Context, entry: Entry): Promise<ChoiceCard | DocumentCard | null> {
  if (entry.kind === "doc") return documentCard(context, detailOf(entry).asset ?? 0);
  if (entry.kind !== "poll" && entry.kind !== "event") return null;
  const answers = await context.db.selectFrom("answers").selectAll().where("entry_id", "=", entry.id).execute();
  answers.sort((a, b) => compareText(a.person, b.person));
  return {
    options: optionsOf(entry).map((option) => ({
      option,
      people: answers.filter(({ answer }) => answer === option).map(({ person }) => person),
    })),
    proposals: answers.flatMap(({ person, proposal, proposer }) =>
      proposal && proposer ? { person, option: proposal, by: proposer } : [],
    ),
    starts_at: detailOf(entry).starts_at ?? null,
    closed: await isClosed(context, entry),
  };
}

async function documentCard(context: Context, id: number): Promise<DocumentCard | null> {
  const row = await visibleEntries(context).selectAll().where("id", "=", id).executeTakeFirst();
  if (!row) return null;
  const asset = toEntry(row);
  const { body } = await contentOf(context, asset);
  return {
    asset: asset.ref,
    path: asset.path ?? "",
    version: asset.version,
    status: asset.status,
    preview: clip(body.trim(), 300),
  };
}
