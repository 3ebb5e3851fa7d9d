import * as z from "zod/mini";
import { describeConcern } from "../../core/verdict/concern.ts";
import { traitsOf } from "../../core/verdict/kind-traits.ts";
import { awaitsModel, isUnmet, type Requirement, type Verdict } from "../../core/verdict/verdict.ts";
import type { HandoffEvidence } from "../../ledger/attest/handoff-evidence.ts";

// An in-toto statement with the test-result predicate: https://github.com/in-toto/attestation/tree/main/spec

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE = "https://in-toto.io/attestation/test-result/v0.1";

/** Policies often let WARNED through, so an unverified task counts as FAILED. */
const RESULTS = {
  verified: "PASSED",
  "needs-review": "WARNED",
  unverified: "FAILED",
  failing: "FAILED",
} as const satisfies Record<Verdict, string>;

export type TestResult = (typeof RESULTS)[Verdict];

export function statementOf({ content, requirements, ...about }: HandoffEvidence) {
  const { snapshot, tree, omitted, branch, base } = content;
  const named = (fits: (requirement: Requirement) => boolean) => requirements.filter(fits).map(({ name }) => name);
  const annotations = { ...about, branch, base, approvals: requirements.flatMap(approvalsOf) };
  // A tree that omits a large file is not the content that was proved, so it is left out.
  const digest = { sha256: snapshot, ...(omitted.length === 0 && { gitTree: tree }) };
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: about.task, digest, annotations }],
    predicateType: PREDICATE_TYPE,
    predicate: {
      result: RESULTS[about.verdict],
      configuration: requirements.map(descriptorOf),
      passedTests: named(({ state }) => state === "passed"),
      warnedTests: named(({ state }) => state === "needs-review"),
      failedTests: named((requirement) => isUnmet(requirement) || awaitsModel(requirement)),
    },
  };
}

function approvalsOf({ name, concerns }: Requirement) {
  return concerns.flatMap((concern) =>
    concern.approved_by === null ? [] : { requirement: name, of: describeConcern(concern), by: concern.approved_by },
  );
}

/** An in-toto descriptor needs content, a digest or a URI. The content here is the command or the criterion. */
function descriptorOf({ name, kind, state, reason, run, concerns }: Requirement) {
  const asked = run?.command ?? (traitsOf({ kind }).restsOn === "approval" ? concerns[0]?.message : undefined) ?? name;
  return {
    name,
    mediaType: "text/plain",
    content: Buffer.from(asked).toString("base64"),
    annotations: { kind, state, reason, run: run?.id ?? null, tests: run?.tests ?? null },
  };
}

/** The fields that a verifier needs. It must ignore any others. */
export const statementSchema = () =>
  z.object({
    _type: z.literal(STATEMENT_TYPE),
    subject: z.tuple([
      z.object({
        name: z.string(),
        digest: z.object({ sha256: z.string(), gitTree: z.optional(z.string()) }),
        annotations: z.object({
          title: z.string(),
          verdict: z.string(),
          attested_at: z.string(),
          approvals: z.array(z.object({ requirement: z.string(), of: z.string(), by: z.string() })),
        }),
      }),
    ]),
    predicateType: z.literal(PREDICATE_TYPE),
    predicate: z.object({ result: z.enum(["PASSED", "WARNED", "FAILED"]) }),
  });
