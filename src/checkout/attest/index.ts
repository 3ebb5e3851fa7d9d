// Signed statements of what a handoff or a landing proved.

import * as z from "zod/mini";
import { described, line, name, optional } from "../../core/input/input-fields.ts";
import { noSideEffects, writing } from "../../core/operation/side-effects.ts";
import { defineOperation } from "../workspace/workspace.ts";

export const attestOperations = {
  attest: defineOperation({
    summary: "Sign what a task's handoff or a landing proved, as an in-toto statement",
    effect: "read",
    sideEffects: ({ output }) => writing(output),
    needsShell: true,
    input: () =>
      z.strictObject({
        task: described(name(), "The task, such as T-7, or a commit that has landed"),
        landing: optional(z.boolean(), "Sign the task's landing, not its handoff"),
        key: optional(
          line(),
          "An Ed25519 private key in PEM (default: VOUCH_SIGNING_KEY, or your own, made on first use)",
        ),
        output: optional(line(), "Write it to this file, not to standard output"),
      }),
    handler: async (workspace, input) => (await import("./attest.ts")).attest(workspace, input),
  }),

  verify_attestation: defineOperation({
    summary:
      "Say whether an attestation proves this checkout, or a landed commit fits its trailers. It needs no ledger",
    effect: "read",
    sideEffects: noSideEffects,
    needsNoLedger: true,
    needsShell: true,
    input: () =>
      z.strictObject({
        file: described(line(), "The attestation, or - for standard input. Without a key, a commit"),
        key: optional(line(), "The signer's public key, in PEM"),
      }),
    handler: async (workspace, input) => (await import("./verify.ts")).verifyAttestation(workspace, input),
  }),
};
