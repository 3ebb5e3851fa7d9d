import { resolve } from "node:path";
import type { Notice } from "../../core/errors/notices.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { commitNamed } from "../blame/target.ts";
import { outputPath, resolveDestination } from "../transfer/destination.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { seal } from "./envelope.ts";
import { keyId, signingKey } from "./keys.ts";
import { landedCommitOf, landingEvidence } from "./landing-evidence.ts";
import { PAYLOAD_TYPE, statementOf, statementOfLanding } from "./statement.ts";

export interface AttestInput {
  task: string;
  landing?: boolean | undefined;
  key?: string | undefined;
  output?: string | undefined;
}

export async function attest(workspace: Workspace, input: AttestInput) {
  const { statement, notices, ...evidence } = await statementFor(workspace, input);
  const { key, publicFile } = signingKey(workspace, input.key);
  const envelope = seal(PAYLOAD_TYPE, Buffer.from(JSON.stringify(statement)), key);
  const output = outputPath(input.output);
  if (output !== undefined) {
    resolveDestination(workspace, output, "file");
    // A symbolic link at that path is replaced and not followed, since it may have come with the branch.
    writeAtomically(resolve(workspace.cwd, output), `${JSON.stringify(envelope)}\n`);
  }
  return {
    ...evidence,
    result: statement.predicate.result,
    output: output ?? null,
    key_id: keyId(key),
    public_key: publicFile,
    statement,
    envelope,
    notices,
  };
}

/** A name that is no task's may be a commit's. */
async function statementFor(workspace: Workspace, { task, landing }: AttestInput) {
  const repository = workspace.checkout?.repository;
  const isTask = /^(T-\d+|\d{1,6})$/i.test(task);
  const named = !isTask && repository && (await commitNamed(task, { cwd: repository.root, env: workspace.env }));
  const commit = named || (landing && (await landedCommitOf(workspace, task)));
  if (!commit) {
    const { notices, ...evidence } = await workspace.ledger.call("testimony", { task });
    return { task: evidence.task, commit: null, verdict: evidence.verdict, statement: statementOf(evidence), notices };
  }
  const evidence = await landingEvidence(workspace, commit);
  const ids = evidence.tasks.map(({ id }) => id).join(", ");
  const notices = evidence.requirements.flatMap(({ name, state }): Notice[] => {
    const message = `${name} has not run on ${evidence.commit.slice(0, 7)}. Check that commit out, and recheck.`;
    return state === "missing" ? [{ code: "PASSED_ELSEWHERE", message, next: "vouch recheck" }] : [];
  });
  return {
    task: ids,
    commit: evidence.commit,
    verdict: evidence.verdict,
    statement: statementOfLanding(evidence),
    notices,
  };
}
