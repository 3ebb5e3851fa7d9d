// What the words of a heading or label say of the text below it.

import { translationsOf, wordsFor } from "./languages.ts";

/**
 * `list` only introduces tasks, and `finished` ones that are done. `prose` is about the work, and `example` shows how
 * tasks are written.
 */
export type Role = "criteria" | "dependencies" | "example" | "finished" | "list" | "prose";

const oneOf = (phrases: string) => new RegExp(`^(?:${phrases.trim().split(/,\s+/).join("|")})$`);

const ROLES: [Role, RegExp][] = [
  [
    "criteria",
    oneOf(`(?:\\w+ ){0,3}(?:acceptance|success|exit|completion|done|verification) criteria(?: for .*)?, criteria, acceptance, ac,
      acceptance (?:tests?|scenarios|checklist), definition of done, dod, done when, done means, independent tests?,
      independent test criteria, validation checklist, verification checklist, task completeness checklist`),
  ],
  [
    "dependencies",
    oneOf(`(?:\\w+ ){0,2}dependenc(?:y|ies)(?: (?:and )?(?:execution order|sequencing|graph|order|ordering|summary|map|chain))?, dependencies on .*,
      (?:\\w+ )?(?:execution|implementation) order(?: and dependencies)?, critical path`),
  ],
  [
    "example",
    oneOf("(?:task )?format(?: id .*)?, (?:status )?legend, parallel (?:execution )?examples?(?: .*)?, template"),
  ],
  ["finished", oneOf("done, (?:recently |already )?completed(?: tasks| work| items| features)?, finished, shipped")],
  [
    "list",
    oneOf(`(?:(?:suggested|proposed|detailed|remaining|open|pending|current|immediate|next|main|key) )?(?:(?:implementation|development|execution|action|work) )?(?:tasks?|subtasks|steps|phases|stages|milestones|plan|roadmap|checklist|items)(?: list| breakdown| for \\w+)?,
      phased plan, (?:phase|task) details, to ?dos?(?: list)?, backlog, in progress, doing, next, up next, now, later, planned, step by step(?: \\w+){0,2}`),
  ],
  [
    "prose",
    oneOf(
      `(?:\\w+ ){0,3}(?:overview|summary|notes?|context|background|goals?|objectives?|decisions|questions|risks?|references|resources|
      metrics|strategy|conventions|principles|considerations|assumptions|constraints|limitations|timeline|estimates?|stack|history|
      opportunities|guidelines|guidance)(?: and .*)?, introduction, about, purpose, motivation, rationale, problem(?: statement)?, vision,
      (?:in |out of )?scope, (?:\\w+ )?architecture, (?:\\w+ )?structure, prerequisites, requirements, (?:table of )?contents, (?:current )?stat(?:us|e), progress,
      changelog, change log, glossary, appendix(?: .*)?, conclusion, licen[cs]e, contributing, links, see also, files(?: to \\w+| changed)?,
      alternatives(?: considered)?, examples?, usage, installation, rollback(?: plan)?, quick start(?: .*)?`.replace(
        /\|\s+/g,
        "|",
      ),
    ),
  ],
];

const TRANSLATED = ROLES.map(([role]): [Role, RegExp] => [role, new RegExp(`^(?:${translationsOf(role)})$`, "u")]);

/** "Install dependencies" and "Write release notes" are work, whatever they end in. */
const ACTION =
  oneOf(`add, build, create, define, document, draft, fix, implement, improve, install, make, remove, review, set,
  setup, update, upgrade, verify, write, agree, check, meet, pin, collect`);

export function roleOf(text: string): Role | undefined {
  if (text.length > 120) return undefined;
  const words = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^((?:current )?status):.*/, "$1")
    .replace(/^[一二三四五六七八九十]+、/, "")
    .replace(/\([^)]*\)/g, "")
    .replaceAll("&", " and ")
    .match(/\p{L}[\p{L}\d]*/gu);
  if (words && words.length > 1 && ACTION.test(words[0])) return undefined;
  const phrase = words?.join(" ") ?? "";
  return [...ROLES, ...TRANSLATED].find(([, pattern]) => pattern.test(phrase))?.[0];
}

const PLAN = new RegExp(
  `(?<![a-z])(?:plan|to-?dos?|tasks|roadmap|backlog|checklist)(?![a-z])|${wordsFor("plan")}`,
  "iu",
);

/** Whether a document's title or file name says that it lists work. */
export const namesPlan = (text: string): boolean => PLAN.test(text);

/** Whether it says that the document lists nothing else. */
export const namesToDoList = (text: string): boolean => /(?<![a-z])(?:to-?dos?|backlog)(?![a-z])/i.test(text);
