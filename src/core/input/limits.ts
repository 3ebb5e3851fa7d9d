const KIB = 1024;
export const MIB = 1024 * KIB;

/** Every bound on input and output. docs/limits.md states them for users. */
export const LIMITS = {
  titleLength: 500,
  nameLength: 100,
  lineLength: 2000,
  textLength: 100_000,
  messageLength: 20_000,
  assetBytes: 10 * MIB,
  pathLength: 300,
  listLength: 100,
  trailRefs: 32,
  /** Of the references that one text names, how many are followed. */
  namedRefs: 1000,
  pollOptions: 20,
  pins: 20,
  queryLength: 2000,
  queryTerms: 50,
  /** Of one entry's words, how much is searched. PostgreSQL's index takes no more. */
  indexedBytes: 1_000_000,
  boardTasks: 200,
  /** Of one column or list of the web board; and of its dependency graph. */
  columnCards: 600,
  graphTasks: 120,
  jsonDepth: 64,
  /** A deliverable, as it is printed. */
  artifactBytes: MIB,
  /** All of a task's work but its journal and history: the record, the deliverable, rules and projections. */
  workBytes: 4 * MIB,
  /** Each of: fields, citations, declared checks, proposals and rules. */
  workItems: 1000,
  /** Edits or rules in one call. */
  batchLength: 200,
  journalLength: 20_000,
  quoteLength: 20_000,
  questions: 50,
  /** Of the findings on a task's work, how many a reply or handoff lists. A check's report has them all. */
  findingsListed: 20,
  calcDigits: 1000,
  calcDepth: 64,
  checks: 32,
  definitionsInNote: 20,
  /** Of other tasks, whose changes are not held against a scope. */
  handoffsBeside: 200,
  workerJobs: 32,
  /** Of the end of what a launched harness prints. */
  harnessOutputBytes: 16 * MIB,
  workerRetries: 20,
  /** Of what a fresh review sends to a model, with all its sources. */
  promptLength: 1_000_000,
  recapCards: 8,
  recapLength: 2000,
  recapCardLength: 500,
  /** Of a model's answer. */
  answerLength: 200_000,
  /** Of a note that a model rewrites, whose answer holds all of it. */
  editedLength: 100_000,
  /** Of the other notes that a full pass offers to link to. */
  neighbours: 500,
  /** Of one review that a task requires. */
  requiredPairs: 500,
  /** Of the files that one review is given beside its note. */
  sourcesLength: 300_000,
  /** A provider that asks for a longer pause is not waited for. */
  retryAfterMs: 60 * 1000,
  /** Of what a worker's prompt quotes: a description, a note, a failure. */
  promptQuoteLength: 20_000,
  /** Of a contract; and the paths that one check watches. */
  targets: 20,
  /** Of a session's shell calls, how many can still be linked to a check. */
  linkableCalls: 40,
  /** Of a call that can be linked later. */
  keptOutputBytes: MIB,
  hookPayloadBytes: 64 * MIB,
  /** A longer shell line is taken to change files, unparsed. */
  shellLineLength: 100_000,
  /** Of a file whose content a hook notes before an edit, so that it can tell when the edit is undone. */
  digestedBytes: 250_000,
  briefingBytes: 1900,
  /** Between two prompts of the person. */
  proofReminders: 3,
  pageItems: 10_000,
  /** A default reply as it is sent, with its notices and the next step. */
  wholeReplyBytes: 8000,
  /** Of that, what its items may take. */
  replyBytes: 7000,
  changedFilesNamed: 50,
  changedFilesRecorded: 100_000,
  /** Of their list as JSON, which must fit in a request to a server. */
  changedFilesBytes: 24 * MIB,
  /** Of the diff that a handoff brings to the ledger: its files, and its size as JSON. */
  diffFiles: 3000,
  diffBytes: 4 * MIB,
  /** Of one rejection. */
  remarks: 50,
  inputFileBytes: MIB,
  importTasks: 1_000_000,
  importBytes: 2048 * MIB,
  /** Of one line, row or task file; and of a pipe, which cannot be read twice and so is held whole. */
  importRecordBytes: 16 * MIB,
  importPipeBytes: 64 * MIB,
  /** Through a server, where everyone else waits for the one request. */
  servedImportTasks: 10_000,
  servedImportBytes: 30 * MIB,
  /** Of a clone's own ledger that is brought to a team's, where everyone else waits for the one write. */
  broughtRows: 250_000,
  broughtLength: 512 * MIB,
  planBytes: MIB,
  planTasks: 2000,
  importComments: 10_000,
  importProblems: 10_000,
  /** Of one list that a sync reads from GitHub. */
  syncedIssues: 50_000,
  /** GitHub's own limits. */
  issueTitleLength: 256,
  issueTextLength: 65_536,
  issueLabelLength: 50,
  snapshotFiles: 1_000_000,
  /** Room for the largest asset, with every character escaped. */
  exportLineLength: 128 * MIB,
  attestationBytes: 16 * MIB,
  keptFileBytes: 100 * MIB,
  testNames: 100_000,
  /** Of a run's test names, how many the ledger keeps. */
  storedTestNames: 1000,
  concerns: 50,
  concernLines: 40,
  cautionsOfAKind: 10,
  /** Of a change whose coverage is taken: its source files, and its lines of code. */
  coveredFiles: 200,
  coveredLines: 20_000,
  /** In Node, how often a function may be entered or loop while lines of it are still watched. */
  watchedEntries: 1000,
  /** Of the unapproved alterations, how many of the latest are looked for in later bases. */
  openAlterations: 1000,
  /** Of the other tasks that an approval may settle, how many of the latest have their stored verdict updated. */
  carriers: 1000,
  /** Among how many of the latest runs `check` looks for one to reuse. */
  reusableRuns: 10_000,
  /** Of the handoffs that have not landed, and of those that have, how many of the latest a landing considers. */
  landingHandoffs: 2000,
  /** Of one check that fails in a recheck: the commits that are searched, and the runs that the search may take. */
  bisectedCommits: 10_000,
  bisectRuns: 60,
  /** For `blame`: the latest commits of a path, the files of a commit, and the latest handoffs that changed those. */
  blamedCommits: 200,
  blamedFiles: 1000,
  blamedHandoffs: 1000,
  comparedFileBytes: 2 * MIB,
  logHeadLength: 16 * KIB,
  logTailLength: 48 * KIB,
  environmentFolders: 500,
  logLineLength: 4 * KIB,
  /** Of a request to a server: room for the largest asset in base64, and for the files that a call cites. */
  requestBytes: 32 * MIB,
  /** Of one token on one server: requests a second, and event streams. */
  requestRate: 100,
  streams: 32,
  signInMinutes: 15,
  durationMs: 10 * 366 * 24 * 60 * 60 * 1000,
  /** Also keeps a timeout within what `setTimeout` can hold. */
  timeoutMs: 24 * 60 * 60 * 1000,
} as const;
