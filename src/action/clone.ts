// The job's checkout: brings in the history that a check needs, and takes the token out of its settings.

import { resolve } from "node:path";
import { messageOf, VouchError } from "../core/errors/errors.ts";
import type { Environment } from "../system/environment/environment.ts";
import { askGit, type GitCall, git, gitLines } from "../system/git/git.ts";
import { variable } from "./job.ts";

/** Each of these costs a question to GitHub. */
const MOST_COMMITS = 100;

export class Clone {
  /** Its environment has the token, which git then never writes down. */
  readonly call: GitCall;
  readonly #secrets: string[];

  constructor(cwd: string, env: Environment, token: string) {
    const basic = Buffer.from(`x-access-token:${token}`).toString("base64");
    const key = `http.${new URL(variable(env, "GITHUB_SERVER_URL")).origin}/.extraheader`;
    const count = Number(env.GIT_CONFIG_COUNT ?? 0);
    // An empty value drops the header that the checkout stored, since GitHub refuses a request with two.
    const settings = ["", `AUTHORIZATION: basic ${basic}`].flatMap((value, index) => [
      [`GIT_CONFIG_KEY_${count + index}`, key],
      [`GIT_CONFIG_VALUE_${count + index}`, value],
    ]);
    const added = { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: `${count + 2}`, GIT_TERMINAL_PROMPT: "0" };
    this.call = { cwd, env: { ...env, ...added } };
    this.#secrets = [token, basic];
  }

  holdsToken(text: string): boolean {
    return this.#secrets.some((secret) => text.includes(secret));
  }

  treeOf(commit: string): Promise<string | null> {
    return askGit(["rev-parse", "--verify", "--quiet", "--end-of-options", `${commit}^{tree}`], this.call);
  }

  /** Fetches the whole history of both, since part of it can give a wrong merge base. Returns the base's commit. */
  async fetchChange(head: string, base: string | undefined, branch: string): Promise<string> {
    const tracking = `refs/remotes/origin/${branch}`;
    const isShallow = (await askGit(["rev-parse", "--is-shallow-repository"], this.call)) === "true";
    try {
      await this.#fetch(isShallow ? ["--unshallow"] : [], [head, base ?? `+refs/heads/${branch}:${tracking}`]);
    } catch (error) {
      const hint = "Give the job `contents: read`, and check this repository out with actions/checkout.";
      throw new VouchError("git_failed", `The history could not be fetched. ${messageOf(error)}`, hint);
    }
    return base ?? (await git(["rev-parse", "--verify", tracking], this.call)).toString().trim();
  }

  /** Returns null if GitHub no longer has the commit, as can be after a forced push. */
  async fetchTreeOf(commit: string): Promise<string | null> {
    if (!(await this.treeOf(commit))) await this.#fetch([], [commit]).catch(() => {});
    return this.treeOf(commit);
  }

  #fetch(flags: string[], wanted: string[]): Promise<Buffer> {
    const quietly = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
    return git(["fetch", ...quietly, ...flags, "--end-of-options", "origin", ...wanted], this.call);
  }

  commitsBetween(base: string, head: string): Promise<string[]> {
    return gitLines(["rev-list", "--first-parent", `--max-count=${MOST_COMMITS}`, `${base}..${head}`], this.call);
  }

  /**
   * Removes the headers that actions/checkout stores by default, in the repository's own settings or in a file that they
   * include. `env` is the one that the change's code will have.
   */
  async forgetToken(env: Environment): Promise<void> {
    const { cwd } = this.call;
    const submodules = await gitLines(["submodule", "foreach", "--quiet", "--recursive", "pwd"], { cwd, env });
    for (const call of [cwd, ...submodules].map((folder) => ({ cwd: folder, env }))) {
      const search = ["--local", "--includes", "--show-origin", "--name-only", "--get-regexp", "\\.extraheader$"];
      const found = (await askGit(["config", "--null", ...search], call)) ?? "";
      for (const [, file = "", key = ""] of found.matchAll(/file:([^\0]+)\0([^\0]+)\0/g))
        await askGit(["config", "--file", resolve(call.cwd, file), "--unset-all", key], call);
      if (this.holdsToken((await git(["config", "--list"], call)).toString())) {
        const hint = "Take it out of remote addresses and global settings before this step.";
        throw new VouchError(
          "not_allowed",
          "Git's settings hold the token, where the change's code can read it.",
          hint,
        );
      }
    }
  }
}
