import type { Notice } from "../../core/errors/notices.ts";
import type { Spend } from "../../core/model-call/spend.ts";
import type { Caller } from "../../core/operation/caller.ts";
import type { Meter } from "../../models/models.ts";
import type { ProfileSource, Profiles } from "../../models/profiles.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { Layout } from "../documents/layout.ts";

/** How much judgment a pass takes. A project can give each its own profile. */
export type PassEffort = "simple" | "judgment";

export type ReviewProgress =
  { type: "reviewing"; done: number; total: number | undefined; spend: Spend } | { type: "reviewed" };

/** What changed in the checkout while a run was open, whoever changed it. */
export interface CheckoutChanges {
  changed: string[];
  head_moved: boolean;
}

export const isUnchanged = (guard: CheckoutChanges | null): boolean => !guard?.head_moved && !guard?.changed.length;

/** Runs the project's validator on a copy of the project in which a note has these bytes. */
export type Validator = (bytes: Buffer) => Promise<{ exitCode: number; lines: string[] }>;

/** All that document review knows of its caller, the project and the ledger. */
export interface ReviewContext {
  layout: Layout;
  env: Environment;
  caller: Caller;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: ReviewProgress) => void) | undefined;
  /** Puts a proposal to the person who is calling. Without it, the run stops there. */
  confirm?: ((proposal: { what: string; file: string; shown: string }) => Promise<boolean>) | undefined;
  profiles(others: readonly ProfileSource[]): Profiles;
  /** The name of the profile that the project's settings give for an effort. */
  profileFor(effort: PassEffort): string | undefined;
  /** The ledger's monthly budget, if there is a ledger. Its notices say when it runs low. */
  budget(purpose: string): { meter: Meter; notices(): Promise<Notice[]> } | undefined;
  /** Gives `use` the validator that the project declares, if any, for this note. */
  withValidator<T>(note: string, use: (validator: Validator | undefined) => Promise<T>): Promise<T>;
  /** Returns a function that says what has changed in the checkout since. Outside git, that gives null. */
  watchCheckout(): Promise<() => Promise<CheckoutChanges | null>>;
}
