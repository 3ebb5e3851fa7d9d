// What code on either side of the trust boundary may ask about a kind of requirement, in place of testing for its name.

export interface KindTraits {
  /**
   * What decides a requirement of this kind: runs of a command, the checkout's files as they are now, the task's work in
   * the ledger, a reviewer's approval alone, or a runner's word about a handoff.
   */
  restsOn: "runs" | "files" | "work" | "approval" | "runner";
  /** Set where it may be shown to a reader from whom the task's brief is withheld. */
  isOutsideBrief?: true;
  /** Set where its name is too long to line up with the others in a column. */
  hasLongName?: true;
}

/** Each key is a name that replies give and the ledger stores. */
const KIND_TRAITS = {
  check: { restsOn: "runs", isOutsideBrief: true },
  work: { restsOn: "work" },
  review: { restsOn: "files", hasLongName: true },
  scope: { restsOn: "files" },
  output: { restsOn: "files" },
  criterion: { restsOn: "approval" },
  witness: { restsOn: "runner", isOutsideBrief: true },
} satisfies Record<string, KindTraits>;

export type KindName = keyof typeof KIND_TRAITS;

/** The kinds that a task asks for. A witness is added to a handoff by the ledger. */
export type DemandedKind = Exclude<KindName, "witness">;

/** A newer server may send a kind that this version does not know, which is then taken to rest on files. */
export const traitsOf = ({ kind }: { kind: KindName }): KindTraits => KIND_TRAITS[kind] ?? { restsOn: "files" };
