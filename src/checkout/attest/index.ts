// Signed statements of what a handoff proved.

import * as z from "zod/mini";
import { described, line, optional, taskId } from "../../core/input/input-fields.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const attestOperations = {
  attest: defineOperation({
    summary: "Sign what a task's handoff proved, as an in-toto statement",
    effect: "read",
    needsShell: true,
    input: () =>
      z.strictObject({
        task: taskId(),
        key: optional(
          line(),
          "An Ed25519 private key in PEM (default: VOUCH_SIGNING_KEY, or your own, made on first use)",
        ),
        output: optional(line(), "Write it to this file, not to standard output"),
      }),
    handler: async (workspace, input) => (await import("./attest.ts")).attest(workspace, input),
  }),

  verify_attestation: defineOperation({
    summary: "Say whether this checkout is the content that an attestation proves. It needs no ledger",
    effect: "read",
    needsNoLedger: true,
    needsShell: true,
    input: () =>
      z.strictObject({
        file: described(line(), "The attestation, or - for standard input"),
        key: described(line(), "The signer's public key, in PEM"),
      }),
    handler: async (workspace, input) => (await import("./verify.ts")).verifyAttestation(workspace, input),
  }),
};
