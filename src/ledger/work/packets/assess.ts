import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { filled, listOf, name } from "../../../core/input/input-fields.ts";
import { LIMITS } from "../../../core/input/limits.ts";
import { actorKey } from "../../../core/operation/caller.ts";
import { questionsSchema } from "../../../core/work/review-request.ts";
import { anyJson, batchOf, exact, identifier, quoted } from "../../../core/work/work-fields.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { briefJson, isEqual, type Json, typeOf } from "../../../util/json/json.ts";
import { overlaps, pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { someOf } from "../../../util/text/text.ts";
import { requireDeliverable } from "../artifact/artifact.ts";
import { setDifference } from "../checks/rule-engine.ts";
import { canonicalRef, type Evidence, requireCurrent } from "../document/cited-sources.ts";
import { parseStamps, revisionsOf } from "../document/history.ts";
import { quotationIn } from "../document/quotations.ts";
import { defineWorkRead, type WorkContext } from "../work-context/work-context.ts";
import { withReceipt } from "../work-context/work-receipts.ts";
import { packetFor, type Question } from "./packets.ts";

function answerSchema() {
  const grounds = { reason: filled(LIMITS.quoteLength), citations: listOf(quoted()) };
  const member = z.strictObject({ value: anyJson(), status: z.enum(["include", "exclude", "unknown"]), ...grounds });
  return z.strictObject({
    id: identifier(),
    status: z.enum(["answered", "unknown"]),
    value: z.optional(anyJson()),
    ...grounds,
    membership: z.optional(listOf(member, LIMITS.batchLength)),
  });
}

export type Answer = z.output<ReturnType<typeof answerSchema>>;

export interface Comparison {
  id: string;
  path: string;
  status: "agrees" | "disagrees" | "unverified" | "invalid-answer";
  message: string;
  answer: Json | undefined;
  draft: Json | undefined;
  reason: string;
  /**
   * Whether the reviewer ever edited this part of the draft, even to another value. False does not prove independence.
   */
  overlappingContribution: boolean;
}

export interface AssessmentReport {
  outcome: "invalid-assessment" | "disagreements" | "unverified" | "agrees-with-assessment";
  comparisons: Comparison[];
}

const badAnswer = (id: string, complaint: string, hint: string) =>
  new VouchError("invalid_input", `The answer to ${id} ${complaint}.`, hint);

function requireGrounded({ id, refs }: Question, citations: Answer["citations"], evidence: Evidence): void {
  for (const { ref, quote } of citations) {
    if (!refs.includes(canonicalRef(ref, evidence)))
      throw badAnswer(id, `cites ${ref}, which is not among that question's sources`, `They are: ${refs.join(", ")}.`);
    quotationIn(requireCurrent(evidence, canonicalRef(ref, evidence)), quote);
  }
}

function requireClassified(
  question: Question,
  candidates: Json[],
  { status, value, membership = [] }: Answer,
  evidence: Evidence,
): void {
  const { id } = question;
  const listed = membership.map((member) => member.value);
  const misfit = setDifference(
    listed,
    status === "answered"
      ? candidates
      : candidates.filter((candidate) => listed.some((member) => isEqual(member, candidate))),
  );
  if (misfit)
    throw badAnswer(
      id,
      `must classify each candidate once, and its membership ${misfit}`,
      "Give every candidate a status of include, exclude or unknown.",
    );
  for (const member of membership) {
    requireGrounded(question, member.citations, evidence);
    if (member.status === "unknown" ? status === "answered" : member.citations.length === 0)
      throw badAnswer(
        id,
        `has no quoted evidence for ${briefJson(member.value)}`,
        'Quote a source for it, or give it and the whole answer the status "unknown".',
      );
  }
  const stray =
    status === "answered" &&
    setDifference(
      value ?? null,
      membership.filter((member) => member.status === "include").map((member) => member.value),
    );
  if (stray)
    throw badAnswer(
      id,
      `must be exactly the included candidates, and it ${stray}`,
      "Make value agree with membership.",
    );
}

function requireWellFormed(question: Question, answer: Answer, evidence: Evidence): void {
  const { id, answerType, set } = question;
  const { status, value, citations, membership } = answer;
  requireGrounded(question, citations, evidence);
  if ((status === "answered") !== (value !== undefined))
    throw badAnswer(
      id,
      status === "answered" ? "has no value" : "is unknown, and yet has a value",
      'An answer is "answered" with a value, or "unknown" without.',
    );
  if (value !== undefined && answerType && typeOf(value) !== answerType)
    throw badAnswer(
      id,
      `must be of the type ${answerType}, and is ${briefJson(value)}`,
      "Give the value that the sources lead to, not whether you agree with something.",
    );
  if (set) requireClassified(question, set.candidates, answer, evidence);
  else if (membership) throw badAnswer(id, "has a membership, and its question no set", "Leave it out.");
  else if (status === "answered" && citations.length === 0)
    throw badAnswer(id, "quotes no source", 'Quote one verbatim, or give it the status "unknown".');
}

function compare(
  question: Question,
  { value }: Answer,
  draft: Json | undefined,
  evidence: Evidence,
): Pick<Comparison, "status" | "message"> {
  const { answerType, set, refs } = question;
  const place = pointerLabel(question.path);
  if (value === undefined) return { status: "unverified", message: "The evidence does not settle it" };
  if (draft === undefined)
    return { status: "disagrees", message: `The draft has nothing at ${place}, and the answer is ${briefJson(value)}` };
  if (typeOf(draft) !== typeOf(value)) {
    if (answerType)
      return {
        status: "disagrees",
        message: `${place} is ${briefJson(draft)}, which is not of the type ${answerType}`,
      };
    return {
      status: "invalid-answer",
      message: `The answer is of the type ${typeOf(value)}, and ${place} of the type ${typeOf(draft)}. Declare an answerType`,
    };
  }
  const difference = set
    ? setDifference(draft, value)
    : isEqual(draft, value)
      ? undefined
      : `is ${briefJson(draft)}, and the answer is ${briefJson(value)}`;
  if (difference) return { status: "disagrees", message: `${place} ${difference}` };
  const unread = refs.filter((ref) => !evidence(ref));
  if (unread.length > 0)
    return { status: "unverified", message: `${place} agrees, but ${someOf(unread)} could not be read` };
  return { status: "agrees", message: `${place} agrees with the answer` };
}

/** For each question, whether the caller ever edited its part of the draft. */
export async function overlapsOf(
  { context, task, revision }: WorkContext,
  questions: readonly Question[],
): Promise<boolean[]> {
  const own = revisionsOf(context, task)
    .select("stamps")
    .distinct()
    .where("author", "=", actorKey(context.caller))
    .where("revision", "<=", revision);
  const edited = (await own.execute()).flatMap(({ stamps }) => parseStamps(stamps).map(({ path }) => path));
  return questions.map(({ path }) => edited.some((other) => overlaps(other, path)));
}

const OUTCOMES = [
  ["invalid-answer", "invalid-assessment"],
  ["disagrees", "disagreements"],
  ["unverified", "unverified"],
] as const;

interface Assessment {
  questions: readonly Question[];
  answers: readonly Answer[];
  evidence: Evidence;
  overlapping: readonly boolean[];
}

/** Refuses answers that are incomplete or ungrounded, whoever gave them, and compares the others with the draft. */
export function assess(
  { work }: WorkContext,
  { questions, answers, evidence, overlapping }: Assessment,
): AssessmentReport {
  const mismatch = setDifference(
    answers.map(({ id }) => id),
    questions.map(({ id }) => id),
  );
  if (mismatch)
    throw new VouchError(
      "invalid_input",
      `Each question needs exactly one answer, and the list of answers ${mismatch}.`,
      'Answer "unknown" where the evidence is not enough.',
    );
  const comparisons = questions.map((question, index) => {
    const { id, path } = question;
    const answer = answers.find((given) => given.id === id) as Answer;
    requireWellFormed(question, answer, evidence);
    const draft = valueAt(work.artifact, path);
    return {
      id,
      path,
      ...compare(question, answer, draft, evidence),
      answer: answer.value,
      draft,
      reason: answer.reason,
      overlappingContribution: overlapping[index] ?? false,
    };
  });
  const outcome = OUTCOMES.find(([status]) => comparisons.some((comparison) => comparison.status === status))?.[1];
  return { outcome: outcome ?? "agrees-with-assessment", comparisons };
}

export const artifactAssess = defineWorkRead({
  summary: "Compare your answers to a packet, each backed by verbatim quotations, with the draft",
  fields: () => ({
    assessment: exact(
      z.strictObject({
        fingerprint: name(),
        questions: questionsSchema(),
        answers: batchOf(answerSchema(), LIMITS.questions),
      }),
      "The packet's fingerprint, the same questions, and one answer to each",
    ),
  }),
  async handler(workContext, { assessment }) {
    const { answers } = assessment;
    const { packet, evidence } = await packetFor(workContext, assessment.questions);
    if (packet.fingerprint !== assessment.fingerprint) {
      const message =
        "That packet is not current: the draft, the task, a source or your access has changed, or these are other questions or another reader.";
      throw new VouchError(
        "conflict",
        message,
        `Get a new one with: vouch work ${workContext.task.ref} artifact-review QUESTIONS`,
      );
    }
    requireDeliverable(workContext);
    const { questions } = packet;
    const overlapping = await overlapsOf(workContext, questions);
    const inputs = { packet: packet.fingerprint, answers: fingerprint(answers), overlapping: overlapping.join() };
    return withReceipt(workContext, inputs, false, () =>
      assess(workContext, { questions, answers, evidence, overlapping }),
    );
  },
});
