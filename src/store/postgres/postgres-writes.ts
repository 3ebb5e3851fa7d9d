import type { Db } from "../engine.ts";
import type { PostgresSession } from "./postgres-session.ts";

/** For how many milliseconds a transaction takes on more writes, and so keeps other processes waiting. */
const BATCH_WINDOW_MS = 100;

interface Write {
  work(db: Db): Promise<unknown>;
  isKept: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Writes are serial anyway, so those of one process queue here and not on a connection each. Queued writes share one
 * lock and one commit. Each has a savepoint, so that it fails alone, and none is answered before that commit.
 */
export function writeQueue(open: () => Promise<PostgresSession>) {
  const waiting: Write[] = [];
  let isDraining = false;

  async function drain(): Promise<void> {
    isDraining = true;
    while (waiting.length > 0) {
      const taken: Write[] = [];
      try {
        const session = await open();
        for (const answer of await session.transact("write", () => takeTurn(session, taken))) answer();
      } catch (error) {
        // If the transaction did not even begin, every queued write fails now, since each would wait as long for the
        // same error.
        for (const write of taken.length > 0 ? taken : waiting.splice(0)) write.reject(error);
      }
    }
    isDraining = false;
  }

  async function takeTurn(session: PostgresSession, taken: Write[]): Promise<(() => void)[]> {
    const [answers, end] = [[] as (() => void)[], performance.now() + BATCH_WINDOW_MS];
    for (let write = waiting.shift(); write; write = performance.now() < end ? waiting.shift() : undefined) {
      const { work, isKept, resolve, reject } = write;
      taken.push(write);
      const outcome = await session.alone(work, isKept);
      answers.push(() => (outcome.status === "fulfilled" ? resolve(outcome.value) : reject(outcome.reason)));
    }
    return answers;
  }

  return <T>(work: (db: Db) => Promise<T>, isKept: boolean): Promise<T> =>
    new Promise((resolve, reject) => {
      waiting.push({ work, isKept, resolve: resolve as Write["resolve"], reject });
      if (!isDraining) void drain();
    });
}
