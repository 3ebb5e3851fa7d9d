import { resolve } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { outputPath, resolveDestination } from "../transfer/destination.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { seal } from "./envelope.ts";
import { keyId, signingKey } from "./keys.ts";
import { PAYLOAD_TYPE, statementOf } from "./statement.ts";

export interface AttestInput {
  task: string;
  key?: string | undefined;
  output?: string | undefined;
}

export async function attest(workspace: Workspace, input: AttestInput) {
  const { notices, ...evidence } = await workspace.ledger.call("testimony", { task: input.task });
  const { key, publicFile } = signingKey(workspace, input.key);
  const statement = statementOf(evidence);
  const envelope = seal(PAYLOAD_TYPE, Buffer.from(JSON.stringify(statement)), key);
  const output = outputPath(input.output);
  if (output !== undefined) {
    resolveDestination(workspace, output, "file");
    // A symbolic link at that path is replaced and not followed, since it may have come with the branch.
    writeAtomically(resolve(workspace.cwd, output), `${JSON.stringify(envelope)}\n`);
  }
  return {
    task: evidence.task,
    verdict: evidence.verdict,
    result: statement.predicate.result,
    output: output ?? null,
    key_id: keyId(key),
    public_key: publicFile,
    statement,
    envelope,
    notices,
  };
}
