// A quotation is an offset and hashes, which new ids or a masked secret in its source would break. So it travels with
// its text, and is bound again on arrival.

import { tryRef } from "../../core/input/refs.ts";
import { placesByHash } from "../../core/work/quotation.ts";
import type { Context } from "../context/context.ts";
import { gather } from "../work/document/cited-sources.ts";
import type { Quotation } from "../work/document/document.ts";
import { quotationIn } from "../work/document/quotations.ts";

type Travelling = Quotation & { quoted?: string | undefined };

/** The quotations of the ledger's own entries, anywhere in a task's work or in a patch to it. */
function quotationsIn(value: unknown): Travelling[] {
  if (typeof value !== "object" || value === null) return [];
  if (!("rolling" in value && "ref" in value)) return Object.values(value).flatMap(quotationsIn);
  return tryRef(String(value.ref))?.id === undefined ? [] : [value as Travelling];
}

async function withSources(context: Context, work: unknown) {
  const quotations = quotationsIn(work);
  const evidence = await gather(
    context,
    quotations.map(({ ref }) => ref),
  );
  return quotations.map((quotation) => ({ quotation, source: evidence(quotation.ref) }));
}

export async function addQuotedTexts(context: Context, work: unknown): Promise<void> {
  for (const { quotation, source } of await withSources(context, work)) {
    const [start] = source ? placesByHash(source.text, quotation) : [];
    if (start !== undefined) quotation.quoted = source?.text.slice(start, start + quotation.length);
  }
}

export async function bindQuotedTexts(context: Context, work: unknown, rewrite: (text: string) => string) {
  for (const { quotation, source } of await withSources(context, work)) {
    const { quoted, version } = quotation;
    quotation.quoted = undefined;
    if (quoted === undefined) continue;
    const text = [rewrite(quoted), quoted].find((spelling) => source?.text.includes(spelling));
    // No source has version 0, so a quotation that was cut inside an id or a secret counts as changed.
    Object.assign(quotation, source && text ? { ...quotationIn(source, text), version } : { version: "0" });
  }
}
