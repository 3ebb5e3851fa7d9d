// What an operation does outside the ledger. A definition's limits and an inspection go by this.

export interface SideEffects {
  /** The files that it writes, other than Vouch's own. An empty list stands for files that it cannot name beforehand. */
  writes?: string[] | undefined;
  /** Set where those paths start from the top of the checkout, not from the caller's folder. */
  isAtRoot?: true;
  /**
   * `checks` are the project's declared ones. `programs` is anything else that takes a shell, such as a command that the
   * caller names, a harness, a push, or a call to another service.
   */
  starts?: "checks" | "model" | "programs" | undefined;
  /** The required reviews that the model's calls are for, each as a task names it. */
  reviews?: string[] | undefined;
}

/** For an operation that works only on the ledger and Vouch's own folder. */
export const noSideEffects = (): SideEffects => ({});

export const callsModel = (): SideEffects => ({ starts: "model" });

export const startsPrograms = (): SideEffects => ({ starts: "programs" });

/** `-` is standard output. */
export const writing = (file: string | undefined): SideEffects =>
  file === undefined || file === "-" ? {} : { writes: [file] };

/** A call of Vouch, as a command line or as a tool's input. */
export type VouchCall = { args: string[] } | { operation: string; input: object };

export interface DescribedCall extends SideEffects {
  /** As a denial names it. */
  name: string;
  /** The operation, followed by the status that it sets, if any. Null for help. */
  act: string | null;
  /** Whether it changes nothing in the ledger. */
  isRead?: boolean;
}
