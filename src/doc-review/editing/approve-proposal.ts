import { posix, resolve } from "node:path";
import type { Reply } from "../../core/operation/operation.ts";
import { pathWithin } from "../../system/files/files.ts";
import { lockRun } from "../review-runs/lock-run.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { commandFor, readJsonInRun, runFolderNamed } from "../review-runs/run-folder.ts";
import { applyChoices, type ChoiceContext } from "./choices.ts";
import { type Approval, Proposals } from "./proposals.ts";
import { checkManifest, MANIFEST } from "./publish.ts";
import { workflowRecord } from "./workflow-record.ts";

interface Approving {
  run: string;
  file: string;
  key: string;
  quote?: string | undefined;
}

/** Records an approval. It publishes nothing: that is for the workflow, which checks all again when it is repeated. */
export function approve(
  context: ReviewContext,
  { run, file: given, key, quote }: Approving,
): Reply<Omit<Approval, "text"> & { run: string; next: string }> {
  const { layout } = context;
  const folder = runFolderNamed(layout, run);
  const { brief } = workflowRecord(folder);
  const [file = given] = [layout.cwd, layout.root, folder.absolute].flatMap(
    (top) => pathWithin(folder.absolute, resolve(top, given)) ?? [],
  );
  const release = lockRun(folder.absolute);
  try {
    const { text: _, ...approval } = new Proposals(folder).approve(file, key, context.caller, quote, (text) => {
      const choosing = readJsonInRun<ChoiceContext>(folder, posix.join(file, "../choosing.json"));
      if (file === MANIFEST) checkManifest(layout, folder, brief, text);
      else if (choosing) applyChoices(`${folder.path}/${file}`, text, choosing);
    });
    return { ...approval, run: folder.path, next: commandFor(layout, folder), notices: [] };
  } finally {
    release();
  }
}
