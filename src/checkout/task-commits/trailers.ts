// The proof that a landed commit carries in its message. docs/landing.md gives the format.

import { type GitCall, git } from "../../system/git/git.ts";
import { escapeControls } from "../../util/text/escape.ts";

export const TRAILERS = {
  task: "Vouch-Task",
  branch: "Vouch-Branch",
  /** The tree of the content that was handed off. */
  handoff: "Vouch-Handoff",
  verdict: "Vouch-Verdict",
  waiver: "Vouch-Waived",
  approvals: "Vouch-Approved",
  /** What each check showed on the tested tree. */
  checks: "Vouch-Check",
  /** The commit's own tree, so that a later amend or rebase shows. */
  tree: "Vouch-Tree",
  /** The tree of the landing's last commit, on which the checks ran. */
  tested: "Vouch-Tested",
} as const;

export type Trailers = Record<keyof typeof TRAILERS, string[]>;

const FIELDS = Object.keys(TRAILERS) as (keyof Trailers)[];

/** People's text can then neither start a trailer of its own nor steer a terminal. */
export const oneLine = (text: string): string => escapeControls(text.replace(/\s+/g, " ").trim());

export const trailerLines = (trailers: Partial<Trailers>): string[] =>
  FIELDS.flatMap((field) => (trailers[field] ?? []).map((value) => `${TRAILERS[field]}: ${oneLine(value)}`));

/** It reads the whole message, since a squash on a host puts the messages of several commits into one. */
export function trailersIn(message: string): Trailers {
  const valuesOf = (key: string) =>
    [...message.matchAll(new RegExp(`^${key}: *(\\S.*?)\\s*$`, "gm"))].map(([, value = ""]) => value);
  return Object.fromEntries(FIELDS.map((field) => [field, valuesOf(TRAILERS[field])])) as Trailers;
}

/** A holder's own message must not pass for proof once it has been replayed. */
export const withoutTrailers = (message: string): string => message.replace(/^Vouch-\w+:.*\n?/gim, "").trimEnd();

export interface LoggedCommit {
  commit: string;
  tree: string;
  parents: string[];
  subject: string;
  trailers: Trailers;
}

/** The commits that `git log` lists for these arguments. */
export async function loggedCommits(args: readonly string[], call: GitCall): Promise<LoggedCommit[]> {
  const format = ["-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %T %P%n%B"];
  const records = (await git(["log", ...format, ...args], call)).toString().split("\0").filter(Boolean);
  return records.map((record) => {
    const [ids = "", subject = ""] = record.split("\n", 2);
    const [commit = "", tree = "", ...parents] = ids.trim().split(" ");
    return { commit, tree, parents, subject, trailers: trailersIn(record) };
  });
}
