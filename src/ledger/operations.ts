// The registry of the ledger's operations. Each feature lists its own, and an operation's code loads when it is called.
import type { Loaded } from "../util/lazy/lazy.ts";
import * as board from "./board/index.ts";
import * as contract from "./contract/index.ts";
import * as definitions from "./definitions/index.ts";
import * as imports from "./import/index.ts";
import * as inbox from "./inbox/index.ts";
import * as judging from "./judging/index.ts";
import * as proof from "./proof/index.ts";
import * as recap from "./recap/index.ts";
import * as search from "./search/index.ts";
import * as sources from "./sources/index.ts";
import * as spaces from "./spaces/index.ts";
import * as talk from "./talk/index.ts";
import * as tasks from "./tasks/index.ts";
import * as tokens from "./tokens/index.ts";
import * as transfer from "./transfer/index.ts";
import * as work from "./work/index.ts";

/** What every interface offers. */
export const publicOperations = {
  ...tasks.publicOperations,
  ...sources.publicOperations,
  ...proof.publicOperations,
  ...tokens.publicOperations,
  ...contract.publicOperations,
  ...definitions.publicOperations,
  ...search.publicOperations,
  ...talk.publicOperations,
  ...inbox.publicOperations,
  ...spaces.publicOperations,
  ...work.publicOperations,
  ...judging.publicOperations,
  ...recap.publicOperations,
  ...transfer.publicOperations,
  read: async () => (await import("./read.ts")).read,
  get_config: async () => (await import("./config.ts")).getConfig,
  set_config: async () => (await import("./config.ts")).setConfig,
  whoami: async () => (await import("./identity.ts")).whoami,
};

/** What a server also offers, for the web board and for feeds. */
export const httpOperations = {
  ...board.httpOperations,
  list_events: async () => (await import("./event-feed.ts")).listEvents,
};

/** For Vouch's own checkout code. No interface offers these, so nobody can type in a result. */
const internalOperations = {
  ...tasks.internalOperations,
  ...proof.internalOperations,
  ...contract.internalOperations,
  ...definitions.internalOperations,
  ...inbox.internalOperations,
  ...work.internalOperations,
  ...judging.internalOperations,
  ...recap.internalOperations,
  ...transfer.internalOperations,
  ...imports.internalOperations,
  establish_ledger: async () => (await import("./config.ts")).establishLedger,
  // The same as `whoami`, but it takes no notices, which nobody would see.
  identify: async () => (await import("./identity.ts")).whoami,
  ledger_health: async () => (await import("./health.ts")).ledgerHealth,
};

export const ledgerOperations = { ...publicOperations, ...httpOperations, ...internalOperations };

export type PublicOperations = Loaded<typeof publicOperations>;
export type HttpOperations = Loaded<typeof httpOperations>;
export type LedgerOperations = Loaded<typeof ledgerOperations>;
