// The kept content that an export or a backup carries beside the ledger's rows.

export const OBJECT_TYPES = ["commit", "tree", "blob"] as const;

export type ObjectType = (typeof OBJECT_TYPES)[number];

/** A git object, or the stand-in for the blob `id`, whose own bytes are withheld. */
export interface CarriedObject {
  type: ObjectType | "stand-in";
  id: string;
  bytes: Buffer;
}

/** The table that holds them in a copy of a SQLite ledger. */
export interface CarriedTable {
  objects(): Iterable<CarriedObject>;
  /** Replaces any object of the same id, and overwrites its bytes. */
  put(object: CarriedObject): void;
  drop(): void;
}

/** A checkout asks the ledger whether commits or tasks are its own in calls of this many. */
export const ASKED_AT_ONCE = 5000;
