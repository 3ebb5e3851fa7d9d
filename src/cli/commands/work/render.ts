import type { Output } from "../../../app/operations.ts";
import type { Edited } from "../../../ledger/work/artifact/artifact.ts";
import type { RuleView } from "../../../ledger/work/show-work.ts";
import type { Revised } from "../../../ledger/work/work-context/feedback.ts";
import type { Position } from "../../../ledger/work/work-context/work-context.ts";
import { indented } from "../../../util/text/escape.ts";
import { joined, plural, someOf } from "../../../util/text/text.ts";
import { columns, localTime, type Rendering, type Screen, section, shorten } from "../../output/output.ts";
import { feedbackLines, paintOutcome } from "../proof/render-findings.ts";
import { quotationText } from "../proof/render-values.ts";

const CONTENT_LENGTH = 2500;

export const workHeading = ({ task, revision }: Position, { paint }: Screen): string =>
  `${paint("bold", task)} revision ${revision}`;

export function renderRevised(reply: Revised & { id?: string }, screen: Screen): Rendering {
  const { id, changed, feedback } = reply;
  const heading = joined([
    workHeading(reply, screen),
    id && `(${id})`,
    !changed && "unchanged",
    paintOutcome(feedback.outcome, screen),
  ]);
  return { lines: [heading, ...feedbackLines(feedback, screen)], next: `vouch work ${reply.task}` };
}

export function renderEdited(reply: Edited, screen: Screen): Rendering {
  const { changedPaths, rebased, adopted, file, sha256, content } = reply;
  const [heading = "", ...findings] = renderRevised(reply, screen).lines;
  const facts = [
    changedPaths.length > 0 &&
      `changed ${someOf(
        changedPaths.map((path) => path || "the root"),
        changedPaths.length,
        5,
      )}`,
    rebased && "rebased",
    adopted && `took in the edits to ${file?.path}`,
    file?.written && `wrote ${file.path}`,
    sha256 && `SHA-256 ${sha256.slice(0, 12)}`,
  ];
  const isShown = content !== null && !file && (screen.full || Buffer.byteLength(content) <= CONTENT_LENGTH);
  return {
    lines: [
      heading,
      screen.paint("dim", `  ${joined(facts, "; ")}`),
      ...findings,
      ...(isShown ? indented(content, "").slice(0, -1) : []),
    ],
    more: isShown || file ? undefined : `Its content: vouch work ${reply.task} render`,
    next: `vouch work ${reply.task} artifact-check`,
  };
}

export function renderContent(reply: Output<"artifact_render">, screen: Screen): Rendering {
  return {
    lines: [
      `${workHeading(reply, screen)}  ${screen.paint("dim", `SHA-256 ${reply.sha256}`)}`,
      ...indented(reply.content, "").slice(0, -1),
    ],
  };
}

export function renderJournaled(reply: Output<"work_journal">, screen: Screen): Rendering {
  return { lines: [`${workHeading(reply, screen)}  (${reply.id})`], next: `vouch work ${reply.task} handoff` };
}

export function renderSnapshot(reply: Output<"work_handoff">, screen: Screen): Rendering {
  const { file, markdown } = reply;
  if (!file) return { lines: indented(markdown, "").slice(0, -1) };
  return {
    lines: [`${workHeading(reply, screen)}  ${file.written ? "published in" : "was already in"} ${file.path}`],
    next: `vouch done ${reply.task} -m "…"`,
  };
}

function ruleText(
  { path, op, expected, when, scopePath, scope, source, selection, orphaned, by }: RuleView,
  screen: Screen,
): string {
  const value = (json: unknown) => shorten(JSON.stringify(json), 100, screen);
  return joined(
    [
      joined(
        [
          path || "the root",
          op,
          expected !== undefined && value(expected),
          selection && quotationText(selection, screen),
        ],
        " ",
      ),
      when && `while ${when.path} is ${value(when.equals)}`,
      scopePath !== undefined && `for ${scopePath} = ${value(scope)}`,
      source && `from ${quotationText(source, screen)}`,
      orphaned && screen.paint("yellow", "its row is gone"),
      screen.paint("dim", `by ${by}`),
    ],
    ", ",
  );
}

export function renderWork(view: Output<"work_show">, screen: Screen): Rendering {
  const { paint, full } = screen;
  const { task, revision, newest, feedback, artifact, plan } = view;
  if (newest === 0)
    return {
      lines: [`${task} has no work yet.`],
      next: `vouch work ${task} set FIELD VALUE --from SOURCE --quote "…", or vouch work --help`,
    };
  let isCut = view.journalTotal > view.journal.length;
  const listed = (title: string, rows: string[][], keep: "first" | "last" = "first", limit = 10) => {
    const shown = full ? rows : keep === "first" ? rows.slice(0, limit) : rows.slice(-limit);
    isCut ||= shown.length < rows.length && title !== "History";
    return section(
      shown.length < rows.length && keep === "first" ? `${title} (${rows.length})` : title,
      columns(shown.map(([id, ...rest]) => [`  ${id}`, ...rest])),
      screen,
    );
  };
  const value = (json: unknown) => shorten(JSON.stringify(json), 100, screen);
  const retired = (item: { retired: { by: string; reason: string } | null }) =>
    item.retired && paint("dim", `retired by ${item.retired.by}: ${shorten(item.retired.reason, 100, screen)}`);
  const deliverable = artifact && [
    `  ${plural(artifact.bytes, "byte")}, SHA-256 ${artifact.sha256.slice(0, 12)}: vouch work ${task} render${revision < newest ? ` ${revision}` : ""}`,
    ...view.projections.map(
      ({ path, scopePath, followScope, contexts }) =>
        `  ${path} ${followScope ? "follows" : "is projected by"} ${scopePath}, ${plural(contexts, "context")} on record`,
    ),
    ...(plan ? [`  An evidence plan audits ${plan.targets.path} against ${plan.requirements.ref}`] : []),
  ];
  const lines = [
    joined([
      workHeading(view, screen),
      revision < newest && paint("dim", `of ${newest}`),
      feedback && paintOutcome(feedback.outcome, screen),
    ]),
    ...(feedback ? feedbackLines(feedback, screen) : []),
    ...listed(
      "Record",
      Object.entries(view.values).map(([field, json]) => [field, value(json)]),
    ),
    ...listed(
      "Citations",
      view.citations.map((citation) => [
        citation.id,
        citation.field,
        joined([quotationText(citation, screen), retired(citation)]),
      ]),
    ),
    ...listed(
      "Checks",
      view.checks.map((check) => [
        check.id,
        joined([
          `${check.field} ${check.op} ${value(check.expected)}, from ${check.citation}, by ${check.by}`,
          retired(check),
        ]),
      ]),
    ),
    ...listed(
      "Proposals",
      view.proposals.map((proposal) => [
        proposal.id,
        proposal.status,
        joined([`${value(proposal.values)}, by ${proposal.by}`, retired(proposal)]),
      ]),
      "last",
    ),
    ...section("Deliverable", deliverable ?? [], screen),
    ...listed(
      "Rules",
      view.rules.map((rule) => [rule.id, ruleText(rule, screen)]),
    ),
    ...listed(
      "Journal",
      view.journal.map(({ id, by, at, text }) => [
        id,
        `${paint("dim", `${localTime(at)}  ${by}`)}  ${shorten(text, 300, screen)}`,
      ]),
      "last",
      3,
    ),
    ...listed(
      "History",
      view.history.map(({ revision, by, act, changedPaths, reasons }) => [
        String(revision),
        by,
        shorten(joined([act, someOf(changedPaths), reasons.join("; ")]), 120, screen),
      ]),
      "last",
      5,
    ),
  ];
  return {
    lines,
    more:
      isCut && !full
        ? `All of it: vouch work ${task} show${revision < newest ? ` ${revision}` : ""} --full`
        : undefined,
    next: revision < newest ? `vouch work ${task}` : `vouch work ${task} ${artifact ? "artifact-check" : "check"}`,
  };
}
