// Says who will read what is being written, and offers their names.

import { addressesIn, describeUnknown } from "../../core/task/addresses.ts";
import type { Readers } from "../../ledger/board/readers.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { readersOf } from "../../wording/wording.ts";
import { type Query, useQuery } from "../data/use-query.ts";

/** Where a text goes: into a space, or onto a task, note or message. */
export type Place = { space: string } | { id: string };

export function useReaders(place: Place): Readers | undefined {
  const id = "id" in place ? place.id : null;
  // Tokens and settings have events about no entry. A newcomer shows in the first event that they cause.
  const query: Query<Readers> = useQuery(
    "list_readers",
    place,
    ({ ref, by }) =>
      ref === null || ref === id || !(query.data?.names.includes(by) || query.data?.aliases.includes(by)),
  );
  return query.data;
}

export function ReadersLine({ readers }: { readers: Readers | undefined }) {
  if (!readers) return <p class="readers" />;
  const { space, restrictions, names } = readers;
  const limits = unique(restrictions.map(readersOf)).join(", ");
  const others = names.length > 0 ? `read by ${someOf(names)}` : `read by you alone${limits ? "" : " so far"}`;
  return (
    <p class="readers" title={names.join(", ")}>
      In <strong>{space}</strong>
      {limits && ` (${limits})`}, {others}
    </p>
  );
}

const SESSION = /^session:\d+$/i;

/** Says of each `@name` that will reach nobody why that is, while the text can still be changed. */
export function slipsIn(text: string, { names, aliases, excluded }: Readers): string[] {
  if (!text.includes("@")) return [];
  const addressed = addressesIn(text, [...names, ...aliases]);
  return [
    ...addressed.unknown.filter(({ typed }) => !SESSION.test(typed)).map(describeUnknown),
    ...addressed.names.filter((name) => excluded.includes(name)).map((name) => `${name} may not read this.`),
  ];
}
