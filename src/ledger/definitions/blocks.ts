import { parse as parseToml, TomlError } from "smol-toml";
import * as z from "zod/mini";
import { checkName, filled, line, listOf } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import {
  AUTONOMY_LEVELS,
  DEFINITION_REFERENCE,
  type DefinitionTerms,
  TOOL_PATTERN,
} from "../../core/task/definition.ts";
import { requiredReview } from "../../core/verdict/required-review.ts";
import { anyPattern } from "../../ecosystems/index.ts";
import { unique } from "../../util/text/text.ts";

// Reads definitions out of a note's text. A problem is reported by line and key, and never quotes that text.

/** `name` is "" where the fence gives none that can be used. */
export type Block = { name: string } & ({ terms: DefinitionTerms } | { problem: string });

const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})\s*(.*)$/s;

export function blocksIn(text: string): Block[] {
  const lines = text.split(/\r\n?|\n/);
  const blocks = new Map<string, Block>();
  for (let at = 0; at < lines.length; at++) {
    const [, fence, info = ""] = FENCE.exec(lines[at]?.trimEnd() ?? "") ?? [];
    if (fence === undefined) continue;
    const opening = at++;
    while (at < lines.length && !closes(lines[at] ?? "", fence)) at++;
    const given = /^(?:toml\s+)?platform\s+task(?:\s+(.*))?$/s.exec(info);
    if (!given) continue;
    const name = given[1] && !given[1].includes("@") && DEFINITION_REFERENCE.test(given[1]) ? given[1] : "";
    const read =
      (name === "" && "its name must be up to 40 lower-case letters, digits, dots, hyphens and underscores") ||
      (blocks.has(name) && "an earlier block has the same name") ||
      (blocks.size >= LIMITS.definitionsInNote && `a note can hold ${LIMITS.definitionsInNote} definitions`) ||
      (at === lines.length && "its fence is not closed") ||
      termsOf(lines.slice(opening + 1, at).join("\n"), opening + 1);
    const problem = `The block at line ${opening + 1} does not parse: ${read}.`;
    blocks.set(name, typeof read === "string" ? { name, problem } : { name, terms: read });
    if (blocks.size > LIMITS.definitionsInNote) break;
  }
  return [...blocks.values()];
}

function closes(line: string, fence: string): boolean {
  const [, closing, info] = FENCE.exec(line) ?? [];
  return info === "" && closing?.startsWith(fence) === true;
}

const LOOKS_LIKE_A_COMMAND = new RegExp(`^${anyPattern(({ commands }) => commands?.openings, /\.{0,2}\/\S/)}| && `);

/** With a space after the colon, as in "review: by two people", the item is a criterion and not a review. */
const isReview = (item: string) => /^review:\S/.test(item);

const reviewIn = (item: string) => item.slice("review:".length);

const isInProject = (glob: string) => !/^!?([/~]|[A-Za-z]:)|(^|[\\/!])\.\.([\\/]|$)/.test(glob);

function keys() {
  const paths = listOf(filled(LIMITS.pathLength).check(z.refine(isInProject)));
  const ofPaths = `a list of paths or globs from the top of the repository, up to ${LIMITS.listLength}`;
  return {
    purpose: [line(), "a sentence"],
    tools: [
      listOf(z.string().check(z.regex(TOOL_PATTERN))),
      `a list such as ["tool:Read"], of up to ${LIMITS.listLength}`,
    ],
    acceptance: [
      listOf(
        line().check(
          z.refine((item) =>
            isReview(item) ? z.safeParse(requiredReview(), reviewIn(item)).success : !LOOKS_LIKE_A_COMMAND.test(item),
          ),
        ),
        LIMITS.checks,
      ),
      `a list of up to ${LIMITS.checks} names of checks, gates as review:GATE:PATH, and criteria in plain words, never commands`,
    ],
    scope: [z.optional(paths), ofPaths],
    outputs: [z.optional(paths.check(z.refine((globs) => !globs.some((glob) => glob.startsWith("!"))))), ofPaths],
    autonomy: [z.optional(z.enum(AUTONOMY_LEVELS)), `one of ${AUTONOMY_LEVELS.join(", ")}`],
    verify_with: [z.optional(checkName()), "the name of a check"],
  } as const;
}

type Keys = ReturnType<typeof keys>;
type Table = { [Key in keyof Keys]: z.output<Keys[Key][0]> };

/** Gives a block's terms, or what is wrong with them. `offset` is the number of lines before them in the note. */
function termsOf(toml: string, offset: number): DefinitionTerms | string {
  let given: Record<string, unknown>;
  try {
    given = parseToml(toml);
  } catch (error) {
    return `${error instanceof TomlError ? `line ${offset + error.line}` : "it"} is not valid TOML`;
  }
  const known = keys();
  if (!Object.keys(given).every((key) => Object.hasOwn(known, key)))
    return `it has a key that is none of ${Object.keys(known).join(", ")}`;
  const table: Record<string, unknown> = {};
  for (const [key, [schema, expected]] of Object.entries(known)) {
    const parsed = z.safeParse(schema, given[key]);
    if (!parsed.success)
      return given[key] === undefined ? `it needs \`${key}\`, ${expected}` : `\`${key}\` must be ${expected}`;
    table[key] = parsed.data;
  }
  const {
    purpose,
    tools,
    acceptance,
    scope = null,
    outputs = [],
    autonomy = "autonomous",
    verify_with = null,
  } = table as Table;
  const isCheck = (item: string) => z.safeParse(checkName(), item).success;
  return {
    purpose,
    tools: unique(tools),
    checks: unique(acceptance.filter(isCheck)),
    reviews: unique(acceptance.filter(isReview).map(reviewIn)),
    criteria: unique(acceptance.filter((item) => !isCheck(item) && !isReview(item))),
    scope,
    outputs: unique(outputs),
    autonomy,
    verify_with,
  };
}
