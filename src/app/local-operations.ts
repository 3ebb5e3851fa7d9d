import { attestOperations } from "../checkout/attest/index.ts";
import { blameOperations } from "../checkout/blame/index.ts";
import { checkOperations } from "../checkout/check/index.ts";
import { connectOperations } from "../checkout/connect/index.ts";
import { upkeepOperations } from "../checkout/content-upkeep/index.ts";
import { contractOperations } from "../checkout/contracts/index.ts";
import { diffOperations } from "../checkout/diff/index.ts";
import { reviewOperations } from "../checkout/doc-review/index.ts";
import { importOperations } from "../checkout/import/index.ts";
import { inboxOperations } from "../checkout/inbox/index.ts";
import { modelOperations } from "../checkout/judging/index.ts";
import { landingOperations } from "../checkout/landing/index.ts";
import { projectOperations } from "../checkout/project/index.ts";
import { recheckOperations } from "../checkout/recheck/index.ts";
import { runnerOperations } from "../checkout/runner/index.ts";
import { sessionOperations } from "../checkout/sessions/index.ts";
import { setupOperations } from "../checkout/setup/index.ts";
import { syncOperations } from "../checkout/sync/index.ts";
import { transferOperations } from "../checkout/transfer/index.ts";
import { workOperations } from "../checkout/work/index.ts";
import { workerOperations } from "../worker/index.ts";

/** The operations that run where the files are. These tables hold declarations; each handler loads when it is called. */
export const localOperations = {
  ...workOperations,
  ...inboxOperations,
  ...connectOperations,
  ...projectOperations,
  ...checkOperations,
  ...runnerOperations,
  ...recheckOperations,
  ...landingOperations,
  ...blameOperations,
  ...diffOperations,
  ...upkeepOperations,
  ...contractOperations,
  ...sessionOperations,
  ...setupOperations,
  ...modelOperations,
  ...importOperations,
  ...syncOperations,
  ...transferOperations,
  ...attestOperations,
  ...workerOperations,
  ...reviewOperations,
};

export type LocalOperations = typeof localOperations;
