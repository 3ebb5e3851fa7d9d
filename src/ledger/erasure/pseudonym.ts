import { IMPORT_FORMATS } from "../../core/import/import-formats.ts";
import { type ActorKey, actorKey } from "../../core/operation/caller.ts";
import { escapeRegExp } from "../../util/text/escape.ts";
import type { Context } from "../context/context.ts";
import { formerName } from "../import/former-name.ts";

/** What an erased actor was called, and how each spelling of that is replaced. */
export interface Pseudonym {
  name: string;
  /** The actor's own name, that of an agent which borrowed their token, and those that imports gave them. */
  names: string[];
  keys: ActorKey[];
  /** Their name as it stands inside JSON. */
  inJson: string;
  forName(text: string): string;
  forKey<Text extends string>(text: Text): Text;
  /** Replaces the name where it stands as a word in one of Vouch's sentences. */
  inProse(text: string): string;
}

const PREFIX = "erased-";

/** Each erased actor gets a different pseudonym, so that history still shows which acts were one actor's. */
async function unusedName({ db }: Context): Promise<string> {
  const [sessions, erasures] = await Promise.all([
    db.selectFrom("sessions").select("name").distinct().where("name", "like", `${PREFIX}%`).execute(),
    db.selectFrom("events").select("data").where("type", "=", "erased").execute(),
  ]);
  const taken = new Set([...sessions.map(({ name }) => name), ...erasures.map(({ data }) => JSON.parse(data).subject)]);
  let number = 1;
  while (taken.has(PREFIX + number)) number++;
  return PREFIX + number;
}

export async function pseudonymFor(context: Context, old: string): Promise<Pseudonym> {
  const name = await unusedName(context);
  const names = new Map([
    ...["", "/agent"].map((suffix) => [old + suffix, name + suffix] as const),
    ...IMPORT_FORMATS.map((source) => [formerName(source, old), formerName(source, name)] as const),
  ]);
  const keys = new Map<string, string>(
    (["person", "agent"] as const).flatMap((kind) =>
      [...names].map(([from, to]) => [actorKey({ kind, name: from }), actorKey({ kind, name: to })] as const),
    ),
  );
  const letter = "[\\p{L}\\p{N}_-]";
  const word = new RegExp(`(?<!${letter})${escapeRegExp(old)}(?!${letter})`, "gu");
  return {
    name,
    names: [...names.keys()],
    keys: [...keys.keys()] as ActorKey[],
    inJson: JSON.stringify(old).slice(1, -1),
    forName: (text) => names.get(text) ?? text,
    forKey: (text) => (keys.get(text) ?? text) as typeof text,
    inProse: (text) => text.replace(word, name),
  };
}
