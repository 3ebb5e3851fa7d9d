import * as z from "zod/mini";
import { describeConcern } from "../../core/verdict/concern.ts";
import { traitsOf } from "../../core/verdict/kind-traits.ts";
import { awaitsOthers, isUnmet, type Requirement, type Verdict } from "../../core/verdict/verdict.ts";
import type { HandoffEvidence } from "../../ledger/attest/handoff-evidence.ts";
import type { LandingEvidence } from "./landing-evidence.ts";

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
  const annotations = { ...about, branch, base, approvals: requirements.flatMap(approvalsOf) };
  // A tree that omits a large file is not the content that was proved, so it is left out.
  const digest = { sha256: snapshot, ...(omitted.length === 0 && { gitTree: tree }) };
  return statement({ name: about.task, digest, annotations }, about.verdict, requirements);
}

export function statementOfLanding({ tree, snapshot, requirements, of_tasks, ...about }: LandingEvidence) {
  const { commit, tasks, verdict } = about;
  const approvals = [...of_tasks, ...requirements].flatMap(approvalsOf);
  const annotations = {
    ...about,
    task: tasks.map(({ id }) => id).join(", "),
    title: tasks.map(({ title }) => title).join("; "),
    approvals: [...new Map(approvals.map((one) => [JSON.stringify(one), one])).values()],
  };
  const digest = { sha256: snapshot, gitTree: tree, gitCommit: commit };
  return statement({ name: annotations.task, digest, annotations }, verdict, requirements);
}

function statement<Subject>(subject: Subject, verdict: Verdict, requirements: readonly Requirement[]) {
  const named = (fits: (requirement: Requirement) => boolean) => requirements.filter(fits).map(({ name }) => name);
  return {
    _type: STATEMENT_TYPE,
    subject: [subject],
    predicateType: PREDICATE_TYPE,
    predicate: {
      result: RESULTS[verdict],
      configuration: requirements.map(descriptorOf),
      passedTests: named(({ state }) => state === "passed"),
      warnedTests: named(({ state }) => state === "needs-review"),
      failedTests: named((requirement) => isUnmet(requirement) || awaitsOthers(requirement)),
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
          handed_off_at: z.optional(z.string()),
          /** These two are a landing's. */
          commit: z.optional(z.string()),
          tasks: z.optional(
            z.array(z.object({ id: z.string(), tree: z.nullable(z.string()), handed_off_at: z.string() })),
          ),
          approvals: z.array(z.object({ requirement: z.string(), of: z.string(), by: z.string() })),
        }),
      }),
    ]),
    predicateType: z.literal(PREDICATE_TYPE),
    predicate: z.object({ result: z.enum(["PASSED", "WARNED", "FAILED"]) }),
  });
