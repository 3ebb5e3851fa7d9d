import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { filled, line, name, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { DeliverableFile } from "../../core/measurement/work-facts.ts";
import { blockQuote, fenced, inline } from "../../core/work/markdown-text.ts";
import { exact, fileFields, revisionNumber } from "../../core/work/work-fields.ts";
import type { Feedback } from "../../core/work/work-summary.ts";
import { someOf } from "../../util/text/text.ts";
import { type FileState, requireFileRead } from "./artifact/artifact.ts";
import { contentOf, type Draft, rewound } from "./document/history.ts";
import { journalLength, journalOf } from "./document/journal.ts";
import { publishedParts } from "./document/snapshot.ts";
import { feedbackOn, revise } from "./work-context/feedback.ts";
import { defineWorkRead, defineWorkWrite, type WorkContext } from "./work-context/work-context.ts";

export const workJournal = defineWorkWrite({
  summary: "Add to the task's journal: what you did, what is left, what the next owner must know",
  rebases: true,
  fields: () => ({
    entry: exact(z.strictObject({ text: filled(LIMITS.journalLength) }), 'The entry, as {"text":"…"}'),
  }),
  async handler(workContext, { entry, revision }) {
    const number = (await journalLength(workContext.context, workContext)) + 1;
    const revised = await revise(workContext, {
      act: "journal",
      work: workContext.work,
      journal: { number, text: entry.text },
    });
    return { ...revised, id: `j${number}`, rebased: revision < workContext.revision };
  },
});

export interface Snapshot {
  revision: number;
  /** The hash of the deliverable. */
  sha256: string | null;
  markdown: string;
  /**
   * Given for the newest revision only. It is no part of the snapshot, which must be the same for every reader and at
   * every time.
   */
  feedback?: Feedback | undefined;
  file?: FileState;
}

const CAVEAT = "It is a record of that moment, not a live view, and does not say that its sources still hold.";

const headingOf = ({ task }: Draft) => `## ${task.ref}: ${inline(task.title)}`;

async function snapshotOf({ context }: WorkContext, draft: Draft): Promise<Snapshot> {
  const { task, revision, work } = draft;
  if (revision === 0)
    throw new VouchError(
      "not_found",
      `${task.ref} has no work to hand over.`,
      `See how to start with: vouch work ${task.ref}`,
    );
  const { sha256 } = contentOf(work);
  const journal = (await journalOf(context, draft)).map(
    ({ id, by, at, text }) => `**${id}**, ${inline(by)}, ${at}\n\n${blockQuote(text)}`,
  );
  const parts = [
    headingOf(draft),
    `Work revision ${revision}${sha256 ? `, SHA-256 \`${sha256}\`` : ""}. ${CAVEAT}`,
    ...(await publishedParts(context, draft)),
    ...(journal.length > 0 ? ["### Journal", ...journal] : []),
  ];
  return { revision, sha256, markdown: `${parts.join("\n\n")}\n` };
}

function snapshotOfFile(workContext: WorkContext, { name, version, sha256, content }: DeliverableFile): Snapshot {
  const about = `The file ${inline(name)} at version ${inline(version)}, SHA-256 \`${sha256}\`. ${CAVEAT}`;
  return {
    revision: workContext.revision,
    sha256,
    markdown: `${[headingOf(workContext), about, fenced(content, name.endsWith(".json") ? "json" : "")].join("\n\n")}\n`,
  };
}

export const workHandoff = defineWorkRead({
  summary:
    "Give a Markdown snapshot of the exact deliverable, record, sources and journal; or publish it in a section of a file",
  publishes: true,
  fields: () => ({
    revision: optional(revisionNumber(), "An earlier revision"),
    sha256: optional(name(), "Refuse unless the deliverable, or the file `from`, has this hash"),
    ...fileFields("Publish it in this file. What is around its section stays as it is"),
    section: optional(
      z
        .string()
        .check(z.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "must be up to 64 letters, digits, dots, hyphens and underscores")),
      "The section's name (default: the task's id)",
    ),
    from: optional(line(), "Take the snapshot of this file, not of the task's own deliverable"),
    from_version: optional(line(), "Refuse unless that file is still at this version"),
  }),
  async handler(workContext, input, read: { from?: DeliverableFile | undefined } | undefined): Promise<Snapshot> {
    requireFileRead(input.file ?? input.from, read);
    const snapshot = read?.from
      ? snapshotOfFile(workContext, read.from)
      : await snapshotOf(
          workContext,
          await rewound(workContext.context, workContext, input.revision ?? workContext.revision),
        );
    if (input.sha256 !== undefined && input.sha256 !== snapshot.sha256)
      throw new VouchError(
        "conflict",
        `The deliverable's hash is ${snapshot.sha256}, not the one given.`,
        "Read it again.",
      );
    if (read?.from || snapshot.revision < workContext.revision) return snapshot;
    const feedback = await feedbackOn(workContext);
    const [first] = feedback.findings;
    if (first)
      workContext.context.tell(
        "WORK_FINDINGS",
        `Outstanding: ${someOf([first.message], feedback.findingsTotal, 1)}.`,
        `vouch work ${workContext.task.ref}`,
      );
    return { ...snapshot, feedback };
  },
});
