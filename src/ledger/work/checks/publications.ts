// Finds the files in which a task's work was published, and that no longer say what the work says.

import { sectionsOf } from "../../../core/work/markdown-text.ts";
import type { Finding } from "../../../core/work/work-summary.ts";
import { isEqual, type Json } from "../../../util/json/json.ts";
import { shellWord } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import { gather } from "../document/cited-sources.ts";
import type { Draft } from "../document/history.ts";
import { publishedParts } from "../document/snapshot.ts";

function jsonIn(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A formatter may change the marks and the spacing of a published file, so only words and numbers are compared. */
const wordsOf = (text: string) => ` ${text.match(/-?[\p{L}\d]+(?:\.\d+)?/gu)?.join(" ")} `;

/** Only a checkout has the files. One that has been deleted, or has lost its section, is no longer a publication. */
export async function outdatedPublications(context: Context, draft: Draft): Promise<Finding[]> {
  const { task, work, revision } = draft;
  const rows = context.db.selectFrom("work_files").select("path").distinct().where("task_id", "=", task.id);
  const paths = context.files ? (await rows.orderBy("path").execute()).flatMap(({ path }) => path ?? []) : [];
  const evidence = await gather(
    context,
    paths.map((path) => `file:${path}`),
  );
  const findings: Finding[] = [];
  for (const path of paths) {
    const text = evidence(`file:${path}`)?.text ?? "";
    const [copy, sections] = [jsonIn(text), sectionsOf(text).filter((section) => section.includes(`# ${task.ref}:`))];
    const parts = sections.length > 0 ? wordsOf((await publishedParts(context, draft)).join("\n")) : "";
    const isBehind =
      copy === undefined
        ? sections.length > 0 && !sections.some((section) => wordsOf(section).includes(parts))
        : !isEqual(copy, work.artifact);
    const publish = copy === undefined ? "handoff" : `artifact-edit ${revision}`;
    const message = `${path} is out of date. Publish it again: vouch work ${task.ref} ${publish} --file ${shellWord(path)}`;
    if (isBehind) findings.push({ id: path, path, status: "unverified", message, evidence: "changed" });
  }
  return findings;
}
