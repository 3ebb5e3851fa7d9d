// The Markdown in which a task's work is published.

import { parseRef } from "../../../core/input/refs.ts";
import { blockQuote, codeSpan, fenced, inline } from "../../../core/work/markdown-text.ts";
import { sha256 } from "../../../util/hash/hash.ts";
import { briefJson, prettyJson } from "../../../util/json/json.ts";
import { isOpenTo, UNRESTRICTED } from "../../access/restriction.ts";
import type { Context } from "../../context/context.ts";
import { resolveSource } from "../../sources/sources.ts";
import { wholeRestrictionOf } from "../../tasks/task-permissions.ts";
import { citedValues } from "./cited-values.ts";
import type { Binding, Quotation } from "./document.ts";
import { contentOf, type Draft } from "./history.ts";
import { quotedText } from "./quotations.ts";

/** A published file has no access control, so it quotes only a file, or an unrestricted source of the task's own space. */
async function publicQuote(context: Context, { task }: Draft, cited: Binding | Quotation): Promise<string | undefined> {
  if (!("start" in cited)) return undefined;
  const ref = parseRef(cited.ref);
  if (ref.type === "file") return cited.text;
  const source = await resolveSource(context, ref, { version: Number.parseInt(cited.version, 10) || undefined });
  if (source.status === "unavailable" || source.status === "retired" || source.entry?.space !== task.space)
    return undefined;
  if (!isOpenTo(await wholeRestrictionOf(context, source.entry), UNRESTRICTED)) return undefined;
  const text = source.text ?? "";
  return sha256(text.slice(cited.start, cited.start + cited.length)) === cited.sha256
    ? quotedText(text, cited)
    : undefined;
}

async function sourceParts(context: Context, draft: Draft): Promise<string[]> {
  const parts: string[] = [];
  for (const { name, value, rules, sources } of citedValues(draft.work).filter(({ sources }) => sources.length > 0)) {
    const demands = rules.length > 0 ? ` Rule: it ${inline(rules.join("; "))}.` : "";
    parts.push(`**${inline(name || "/")}** is ${codeSpan(briefJson(value))}.${demands}`);
    for (const source of sources) {
      const quote = await publicQuote(context, draft, source);
      const origin = `From ${codeSpan(source.ref)}, version ${inline(source.version.slice(0, 12))}`;
      parts.push(quote === undefined ? `${origin}.` : `${origin}:\n\n${blockQuote(quote.replace(/\s+/g, " "))}`);
    }
  }
  return parts.length > 0 ? ["### Sources", ...parts] : [];
}

/** The deliverable, the record and their sources, as blocks of Markdown. */
export async function publishedParts(context: Context, draft: Draft): Promise<string[]> {
  const { work } = draft;
  const { content } = contentOf(work);
  return [
    ...(content === null ? [] : [fenced(content, "json")]),
    ...(Object.keys(work.values).length > 0 ? ["### Record", fenced(prettyJson(work.values), "json")] : []),
    ...(await sourceParts(context, draft)),
  ];
}
