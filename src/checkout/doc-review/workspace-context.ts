import type { ReviewContext } from "../../doc-review/review-runs/review-context.ts";
import { spaceMeter } from "../judging/space-meter.ts";
import { loadProject } from "../project/project.ts";
import { projectProfiles } from "../project/project-profiles.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { watchCheckout } from "./checkout-changes.ts";
import { layoutOf } from "./project-layout.ts";

export function reviewContext(workspace: Workspace): ReviewContext {
  const { env, caller, signal, onProgress, confirm, ledger } = workspace;
  const layout = layoutOf(workspace);
  // If the ledger cannot be reached, the run has stopped, and its report says so already.
  const notices = async () => (await ledger.call("review_spend", {}).catch(() => undefined))?.notices ?? [];
  return {
    layout,
    env,
    caller,
    signal,
    onProgress,
    confirm,
    profiles: (others) => projectProfiles(layout.root, env, others),
    profileFor: (effort) => loadProject(layout.root).review.effort?.[effort],
    budget: (purpose) => (hasLedger(workspace) ? { meter: spaceMeter(workspace, purpose), notices } : undefined),
    withValidator: async (note, use) => (await import("./validator.ts")).withValidator(workspace, layout, note, use),
    watchCheckout: () => watchCheckout(workspace, layout),
  };
}
