// Asks git where a file's lines, and its earlier versions, came from.

import { statSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { type GitCall, tryGit } from "../../system/git/git.ts";
import { plural } from "../../util/text/text.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { Lines } from "./target.ts";

/** A commit that changed a file, which may have had another name then. It is null for what is not committed. */
export interface Origin {
  commit: string | null;
  path: string;
  /** The lines that it left, where the question is about some. */
  texts: string[] | null;
}

const isFile = (path: string, { cwd }: GitCall) => unlessDiskFails(() => statSync(join(cwd, path)).isFile());

/** A change of indentation alone, or a move within the file, leaves a line with whoever wrote it. */
export async function originsOfLines(path: string, { first, last }: Lines, call: GitCall): Promise<Origin[]> {
  const lines = isFile(path, call) ? textOrEmpty(join(call.cwd, path)).split("\n") : [];
  if (lines.at(-1) === "") lines.pop();
  if (first < 1 || last < first || last > lines.length) {
    const message = `${path || "."} has ${plural(lines.length, "line")}, so it has no ${first === last ? `line ${first}` : `lines ${first}-${last}`}.`;
    throw new VouchError("invalid_input", message, "Give a line that it has, or leave the line out.");
  }
  const flags = ["--line-porcelain", "-w", "-M", "-C", "--no-textconv", `-L${first},${last}`];
  const blame = (...more: string[]) =>
    tryGit(["-c", "core.quotePath=false", "blame", ...flags, ...more, "--", path], call);
  // The user's settings may name a list of commits to ignore which this project lacks.
  const output = (await blame()) ?? (await blame("--no-ignore-revs-file"));
  if (!output) return [{ commit: null, path, texts: lines.slice(first - 1, last) }];

  const origins = new Map<string, Origin & { texts: string[] }>();
  const records = /^([0-9a-f]{40,64}) \d[^\n]*\n(?:[^\t\n][^\n]*\n)*?filename ([^\n]+)\n\t([^\n]*)/gm;
  for (const [, id = "", name = "", text = ""] of output.toString().matchAll(records)) {
    const origin = origins.get(`${id} ${name}`) ?? {
      commit: /^0+$/.test(id) ? null : id,
      path: name.startsWith('"') ? path : name,
      texts: [],
    };
    origins.set(`${id} ${name}`, origin);
    origin.texts.push(text);
  }
  return [...origins.values()];
}

/** The latest commits that changed a file under any of its names, or anything in a folder, newest first. One over the limit shows that there are more. */
export async function originsOfPath(path: string, call: GitCall): Promise<Origin[]> {
  const isFolder = isFile(path, call) === false;
  const flags = ["-z", "--format=%x00%x00%H", "--no-show-signature", `--max-count=${LIMITS.blamedCommits + 1}`];
  const follow = isFolder ? ["--no-follow"] : ["--follow", "--name-only"];
  const log = await tryGit(["--literal-pathspecs", "log", ...flags, ...follow, "HEAD", "--", path || "."], call);
  return [...(log?.toString("latin1") ?? "").matchAll(/\0\0([0-9a-f]{40,64})\0(?:\n([^\0]+))?/g)].map(
    ([, commit = "", name]) => ({
      commit,
      path: name === undefined || !isFile(path, call) ? path : displayPath(name),
      texts: null,
    }),
  );
}
