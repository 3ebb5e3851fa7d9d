/** The harnesses that Vouch has hooks for. */
export const HOOKED_HARNESSES = ["claude", "codex", "gemini"] as const;

export type HookedHarness = (typeof HOOKED_HARNESSES)[number];

export const isHooked = (name: string | undefined): name is HookedHarness =>
  HOOKED_HARNESSES.includes(name as HookedHarness);

/** The event by which `doctor` tries a hook. It opens the ledger, and counts as nothing. */
export const PROBE_EVENT = "VouchProbe";
