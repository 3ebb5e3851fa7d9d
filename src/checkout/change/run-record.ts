import { VouchError } from "../../core/errors/errors.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { cacheFolder } from "../../system/environment/environment.ts";
import type { FileTree } from "../content/content.ts";
import type { RunRecord } from "../guard/missing-tests.ts";
import type { CheckJob } from "../project/check-job.ts";
import type { Change, PassingRun } from "./change.ts";
import type { KnownTests } from "./known-tests.ts";
import { namesOnlyFiles } from "./offline-sandbox.ts";
import { RunsByContent } from "./runs-by-content.ts";

export interface RunComparer {
  knownTests: KnownTests;
  /** Runs the check on earlier content. It is null where no command may be started, as in a hook. */
  runOn: ((content: FileTree) => Promise<Tally | null>) | null;
  /** Other content whose tests can stand in for those of the earlier content. */
  alike?: readonly FileTree[] | undefined;
}

const needsOwnRun = (why: string) => new VouchError("not_proof", why, "Run the check with: vouch run");

/** Tells the guard what ran now, and what ran on the content `before`. That is run only if the guard asks. */
export async function runRecordOf(
  { repository, env }: Change,
  job: CheckJob,
  before: FileTree,
  { tally, knownTests, runOn, alike = [] }: PassingRun,
  onUnknown: () => void,
): Promise<RunRecord> {
  const runs = new RunsByContent(repository, job);
  const knownBefore = runs.load(before);
  let ranBefore = knownBefore;
  const testsBefore = async () => {
    if (ranBefore) return ranBefore;
    if (!runOn) throw needsOwnRun("some older tests did not run, and only a run without the change can say why");
    ranBefore = runs.save(before, await runOn(before));
    return ranBefore;
  };
  return {
    tally,
    namesOnlyFiles: await namesOnlyFiles(tally, job.command.env),
    declaredIn: (content, path) => knownTests.declaredIn(content, path, cacheFolder(env)),
    ranAtStart: (names) =>
      knownTests.ranAtStart(names, async () => (await testsBefore()).tests.map(({ name }) => name)),
    knownAtStart: knownBefore,
    knownOnAlike: knownBefore ? undefined : alike.map((content) => runs.load(content)).find(Boolean),
    requireOwnRun(why) {
      if (!runOn) throw needsOwnRun(why);
    },
    async runAtStart() {
      const ran = runOn ? await testsBefore() : undefined;
      if (!ran?.isKnown) onUnknown();
      return ran;
    },
  };
}
