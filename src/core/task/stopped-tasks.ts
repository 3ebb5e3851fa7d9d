import { someOf } from "../../util/text/text.ts";

/** A running task that a new version of its definition stops. */
export interface StoppedTask {
  id: string;
  holder: string;
}

export const describeStopped = (tasks: readonly StoppedTask[]): string =>
  someOf(
    tasks.map(({ id, holder }) => `${id} (${holder})`),
    tasks.length,
    20,
  );
