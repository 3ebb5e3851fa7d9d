import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import { headingsOf } from "../../util/markdown/markdown.ts";
import { compareText, quoted } from "../../util/text/text.ts";
import { markdownBelow } from "../documents/documents.ts";
import { type FileCache, type FileText, readFileText } from "../documents/file-cache.ts";
import { builtInFolder, GATES } from "../documents/layout.ts";
import { PARTS, parseMarkdown, textsIn } from "../documents/note-parts.ts";
import { type Criterion, plainCriterion } from "./criteria.ts";

/** A lens selects a criterion that is not a gate. */
export const LENSES = ["type", "collection", "critique"];

export interface Catalog {
  gates: Criterion[];
  /** Gates that cannot be used. Each is reported where it is asked for. */
  broken: { id: string; identity: string; why: string }[];
  critique: Criterion;
}

const BUILT_IN = "vouch:review-gates";

const entriesOf = (folder: string) => unlessDiskFails(() => readdirSync(folder)) ?? [];

const idsIn = (folder: string) =>
  entriesOf(folder).flatMap((lens) =>
    entriesOf(join(folder, lens)).flatMap((file) =>
      /^(?!README\.)[^.].*\.md$/.test(file) ? `${lens}/${file.slice(0, -3)}` : [],
    ),
  );

/** The project's gates, and those of Vouch's that it has not replaced with one of the same id. */
export function loadCatalog(fileCache: FileCache): Catalog {
  const { root, gates, hasBuiltIn, commonplace } = fileCache.layout;
  const builtIn = builtInFolder("gates");
  const sources = new Map<string, [identity: string, reading: FileText]>();
  for (const id of hasBuiltIn ? idsIn(builtIn) : [])
    sources.set(id, [`${BUILT_IN}/${id}.md`, readFileText(join(builtIn, `${id}.md`))]);
  for (const id of idsIn(join(root, gates)))
    sources.set(id, [`${gates}/${id}.md`, fileCache.read(`${gates}/${id}.md`)]);

  for (const path of markdownBelow(fileCache.layout, gates)) {
    const id = path.slice(gates.length + 1, -".md".length);
    if (!sources.has(id) && !/^critique$|(^|\/)README$/.test(id))
      fileCache.report(path, `This is no gate, since it is not ${gates}/BUNDLE/NAME.md.`);
  }
  if (gates !== GATES && !existsSync(join(root, gates)))
    fileCache.report(gates, "This folder of gates, which [review] names, does not exist.");
  const critiques = [`${gates}/critique.md`, ...(commonplace ? [`${commonplace}/critique-note.md`] : [])];
  const ownCritique = critiques.find((path) => {
    const reading = fileCache.read(path);
    if (reading.text === undefined && !reading.isMissing)
      fileCache.report(path, `This critique is left out, since it ${reading.why}.`);
    return reading.text !== undefined;
  });
  const critique = ownCritique ? fileCache.read(ownCritique) : readFileText(join(builtIn, "critique.md"));
  if (critique.text === undefined) throw new Error(`The package's critique.md ${critique.why}.`);
  const catalog: Catalog = {
    gates: [],
    broken: [],
    critique: plainCriterion(
      "critique",
      ownCritique ?? `${BUILT_IN}/critique.md`,
      critique,
      "An open-ended report, with no verdict.",
    ),
  };
  for (const [id, [identity, reading]] of [...sources].sort(([a], [b]) => compareText(a, b))) {
    const gate = parseGate(id, identity, reading);
    if (typeof gate === "string") catalog.broken.push({ id, identity, why: gate });
    else catalog.gates.push(gate);
  }
  return catalog;
}

const READS = ["on-request", "links", "nothing"] as const;

/** The gate, or what is wrong with it. */
function parseGate(id: string, identity: string, reading: FileText): Criterion | string {
  if (reading.text === undefined) return `it ${reading.why}`;
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(id))
    return "its folder and file must be named with letters, digits, dots and hyphens";
  if (LENSES.some((lens) => id.startsWith(`${lens}/`))) return `its folder must not be named ${LENSES.join(" or ")}`;
  const { meta, flaw, content } = parseMarkdown(reading.text);
  if (flaw) return `its front matter does not parse (${flaw})`;
  const { gate_id = id, staleness = "changed" } = meta;
  if (gate_id !== id) return `its gate_id is ${quoted(String(gate_id))}, and its path says "${id}"`;
  if (staleness !== "changed") return `its staleness is ${quoted(String(staleness))}, and can only be "changed"`;
  const reads = READS.find((way) => way === (meta.reads ?? READS[0]));
  if (!reads) return `its reads is ${quoted(String(meta.reads))}, and can only be ${READS.join(" or ")}`;
  const sections = headingsOf(content).flatMap(({ depth, text }) => (depth === 2 ? text.toLowerCase() : []));
  const lacking = ["Failure mode", "Test"].find((heading) => !sections.includes(heading.toLowerCase()));
  if (lacking) return `it has no heading "## ${lacking}"`;

  const named = [meta.watches ?? []].flat();
  const isValid = named.length > 0 && named.every((part) => PARTS.some((known) => known === part));
  return {
    ...plainCriterion("gate", identity, reading, textsIn(meta.description).join(" ")),
    id,
    watches: isValid ? PARTS.filter((part) => named.includes(part)) : null,
    reads,
    requires_type: textsIn(meta.requires_type),
    requires_trait: textsIn(meta.requires_trait),
  };
}
