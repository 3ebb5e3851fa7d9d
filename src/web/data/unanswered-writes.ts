// The idempotency keys of writes whose outcome is unknown, so that sending one again cannot apply it twice.
// They are stored beside the drafts, since a draft outlives a reload.

import { drafts, randomKey } from "./storage.ts";

interface Write {
  name: string;
  input: unknown;
}

interface Unanswered {
  call: string;
  key: string;
  subject: string | undefined;
}

const STORED_AS = "unanswered writes";

const load = (): Unanswered[] => JSON.parse(drafts.read(STORED_AS) ?? "[]");

const save = (writes: Unanswered[]) => drafts.write(STORED_AS, writes.length > 0 ? JSON.stringify(writes) : null);

/** The task or entry whose state a write sets. A write that makes something new each time has none. */
function subjectOf({ name, input }: Write): string | undefined {
  const { id, task } = input as { id?: string; task?: string };
  return name === "add_task_note" ? undefined : (task ?? id);
}

/** The key to send a write with. It is stored first, since the page may be reloaded while the write is on its way. */
export function keyFor(write: Write): string {
  const [call, writes] = [JSON.stringify(write), load()];
  const earlier = writes.find((other) => other.call === call);
  if (earlier) return earlier.key;
  const key = randomKey();
  save([...writes, { call, key, subject: subjectOf(write) }]);
  return key;
}

/**
 * Forgets the key of a write that the ledger has answered. One that it applied also ends the other keys for its
 * subject: after a vote for Monday and one for Friday, another for Monday is a new vote and no repeat.
 */
export function markAnswered(write: Write, wasApplied: boolean): void {
  const [call, changed] = [JSON.stringify(write), wasApplied && subjectOf(write)];
  save(load().filter((other) => other.call !== call && !(changed && other.subject === changed)));
}
