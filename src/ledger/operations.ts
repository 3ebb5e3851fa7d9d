// The registry of the ledger's operations. Each feature lists its own, and an operation's code loads when it is called.

import type { Loaded } from "../util/lazy/lazy.ts";
import * as access from "./access/index.ts";
import * as admin from "./admin/index.ts";
import * as alterations from "./alterations/index.ts";
import * as attest from "./attest/index.ts";
import * as blame from "./blame/index.ts";
import * as board from "./board/index.ts";
import * as bring from "./bring/index.ts";
import * as contracts from "./contracts/index.ts";
import * as definitionLifecycle from "./definition-lifecycle/index.ts";
import * as diff from "./diff/index.ts";
import * as erasure from "./erasure/index.ts";
import * as events from "./events/index.ts";
import * as imports from "./import/index.ts";
import * as inbox from "./inbox/index.ts";
import * as judging from "./judging/index.ts";
import * as knowledge from "./knowledge/index.ts";
import * as landing from "./landing/index.ts";
import * as plans from "./plans/index.ts";
import * as proof from "./proof/index.ts";
import * as read from "./read/index.ts";
import * as recap from "./recap/index.ts";
import * as recheck from "./recheck/index.ts";
import * as review from "./review/index.ts";
import * as runner from "./runner/index.ts";
import * as search from "./search/index.ts";
import * as spaces from "./spaces/index.ts";
import * as sync from "./sync/index.ts";
import * as talk from "./talk/index.ts";
import * as taskViews from "./task-views/index.ts";
import * as tokens from "./tokens/index.ts";
import * as transfer from "./transfer/index.ts";
import * as work from "./work/index.ts";
import * as workflow from "./workflow/index.ts";

/** What every interface offers. */
export const publicOperations = {
  ...workflow.publicOperations,
  ...review.publicOperations,
  ...taskViews.publicOperations,
  ...read.publicOperations,
  ...proof.publicOperations,
  ...knowledge.publicOperations,
  ...tokens.publicOperations,
  ...contracts.publicOperations,
  ...definitionLifecycle.publicOperations,
  ...search.publicOperations,
  ...talk.publicOperations,
  ...inbox.publicOperations,
  ...spaces.publicOperations,
  ...work.publicOperations,
  ...judging.publicOperations,
  ...recap.publicOperations,
  ...erasure.publicOperations,
  ...admin.publicOperations,
  ...access.publicOperations,
};

/** What a server also offers, for the web board and for feeds. */
export const httpOperations = {
  ...board.httpOperations,
  ...diff.httpOperations,
  ...events.httpOperations,
  ...landing.httpOperations,
};

/** What only Vouch's own checkout code may call. No interface offers these, so nobody can type in a result. */
const internalOperations = {
  ...workflow.internalOperations,
  ...review.internalOperations,
  ...taskViews.internalOperations,
  ...proof.internalOperations,
  ...contracts.internalOperations,
  ...definitionLifecycle.internalOperations,
  ...inbox.internalOperations,
  ...work.internalOperations,
  ...judging.internalOperations,
  ...recap.internalOperations,
  ...transfer.internalOperations,
  ...admin.internalOperations,
  ...access.internalOperations,
  ...alterations.internalOperations,
  ...attest.internalOperations,
  ...blame.internalOperations,
  ...imports.internalOperations,
  ...plans.internalOperations,
  ...bring.internalOperations,
  ...recheck.internalOperations,
  ...landing.internalOperations,
  ...runner.internalOperations,
  ...diff.internalOperations,
  ...erasure.internalOperations,
  ...sync.internalOperations,
};

export const ledgerOperations = { ...publicOperations, ...httpOperations, ...internalOperations };

export type PublicOperations = Loaded<typeof publicOperations>;
export type HttpOperations = Loaded<typeof httpOperations>;
export type LedgerOperations = Loaded<typeof ledgerOperations>;
