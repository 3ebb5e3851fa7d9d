// Compares the checks that a change declares with those of its base.

import { messageOf, VouchError } from "../../core/errors/errors.ts";
import { changedDeclaration, declarationId, type OpenAlteration } from "../../core/verdict/alteration.ts";
import { type Concern, linesOf, plainConcern, type SourceLine } from "../../core/verdict/concern.ts";
import type { Declaration } from "../../core/verdict/declaration.ts";
import type { FileTree } from "../content/content.ts";
import { textAt } from "../guard/compare/file-version.ts";
import { differingLines, withRemovalsPlaced } from "../guard/compare/finding.ts";
import { declarationOf } from "../project/declaration.ts";
import { checkNamed, type Project, parseProject } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import { asInherited, type Change } from "./change.ts";

const sourceIn = async (content: FileTree) => (await textAt(content, PROJECT_FILE))?.text ?? null;

/** The project as some content declares it. Returns null if it has no vouch.toml. */
export async function projectIn(content: FileTree): Promise<Project | null> {
  return content.has(PROJECT_FILE) ? parseProject((await sourceIn(content)) ?? "") : null;
}

/** A file that does not parse declares nothing. */
const parsedOrNull = (content: FileTree) =>
  projectIn(content).catch((error: unknown) =>
    error instanceof VouchError && error.code === "invalid_config" ? null : Promise.reject(error),
  );

async function declarationIn(content: FileTree, check: string): Promise<Declaration | null> {
  const project = await parsedOrNull(content);
  return project && declarationOf(project, checkNamed(project, check));
}

export interface DeclarationChange {
  concerns: Concern[];
  /** Whether the check's present declaration came in from the integration branch while the task was under way. */
  isMergedIn: boolean;
}

/** `detected` stands in where the base declares no checks and is judged by those that Vouch finds in it. */
export async function declarationChange(
  { base, start, content }: Change,
  check: string,
  open: readonly OpenAlteration[],
  detected: Declaration | null = null,
): Promise<DeclarationChange> {
  const isAltered = base !== null && base.content.get(PROJECT_FILE)?.id !== content.get(PROJECT_FILE)?.id;
  const isMerged = base?.mergedIn.has(PROJECT_FILE) ?? false;
  const known = open.filter((one) => one.kind === "declaration" && one.check === check);
  if (!isAltered && !isMerged && known.length === 0) return { concerns: [], isMergedIn: false };

  const current = await declarationIn(content, check);
  // A change that declares no checks either is judged by those that are found in it, as its base is.
  const declaresChecks = async () => (await parsedOrNull(content))?.checks.length !== 0 && content.has(PROJECT_FILE);
  const accepted = base && ((await declarationIn(base.content, check)) ?? ((await declaresChecks()) ? detected : null));
  const [concern] = isAltered && accepted ? changedDeclaration(check, accepted, current) : [];
  if (base && concern) {
    const isInherited = start !== null && (await declarationIn(start, check))?.version === current?.version;
    const placed = { ...concern, line: await lineOfChange(base.content, content, check) };
    const problem = current === null && (await problemIn(content));
    if (problem) placed.message = `the declaration of "${check}" cannot be read: ${problem}`;
    return { concerns: [isInherited ? asInherited(placed) : placed], isMergedIn: false };
  }
  // It may have been committed straight to the integration branch, or vouch.toml may never have been committed.
  const carried = known
    .filter(({ id }) => id === declarationId(check, current))
    .map(({ id, kind, message, path }) => asInherited({ ...plainConcern(kind, id, message), path }));
  return { concerns: carried.slice(0, 1), isMergedIn: isMerged && accepted?.version === current?.version };
}

const problemIn = (content: FileTree) =>
  projectIn(content).then(
    () => null,
    (error: unknown) => messageOf(error).replace(`${PROJECT_FILE}: `, ""),
  );

/** The first change under the check's own heading, or else in the whole file. */
async function lineOfChange(before: FileTree, after: FileTree, check: string): Promise<number | null> {
  const sources = await Promise.all([before, after].map(sourceIn));
  const [old = [], now = []] = sources.map((source) => linesOf(source).filter(({ text }) => !/^\s*(#|$)/.test(text)));
  const [oldTable = [], table = []] = [old, now].map((lines) => tableOf(check, lines));
  const textOf = (lines: SourceLine[]) => lines.map(({ text }) => text.trim()).join("\n");
  const lines = textOf(oldTable) === textOf(table) ? differingLines(old, now) : differingLines(oldTable, table);
  const [placed] = await withRemovalsPlaced([{ message: "", ...lines }], async () => sources);
  return placed?.line ?? lines.added[0]?.number ?? null;
}

function tableOf(check: string, lines: readonly SourceLine[]): SourceLine[] {
  let heading = "";
  return lines.filter(({ text }) => {
    heading = /^\s*\[([^\],]+)\]\s*(#|$)/.exec(text)?.[1]?.replaceAll(/["'\s]/g, "") ?? heading;
    return `${heading}.`.startsWith(`checks.${check}.`);
  });
}
