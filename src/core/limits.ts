const KIB = 1024;
const MIB = 1024 * KIB;

/** Every bound on input and output. docs/limits.md states them for users. */
export const LIMITS = {
  titleLength: 500,
  nameLength: 100,
  lineLength: 2000,
  textLength: 100_000,
  listLength: 100,
  checks: 32,
  pageItems: 10_000,
  /** A default reply stays under 8 KB; the rest is left for notices and the next step. */
  replyBytes: 7000,
  changedFilesNamed: 50,
  inputFileBytes: MIB,
  snapshotFiles: 1_000_000,
  keptFileBytes: 100 * MIB,
  testNames: 100_000,
  /** Of a run's test names, how many the ledger keeps. */
  storedTestNames: 1000,
  concerns: 50,
  concernLines: 40,
  comparedFileBytes: 2 * MIB,
  logHeadLength: 16 * KIB,
  logTailLength: 48 * KIB,
  logLineLength: 4 * KIB,
  durationMs: 10 * 366 * 24 * 60 * 60 * 1000,
  /** Also keeps a timeout within what `setTimeout` can hold. */
  timeoutMs: 24 * 60 * 60 * 1000,
} as const;
