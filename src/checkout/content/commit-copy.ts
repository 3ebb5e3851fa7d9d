// Checks a commit of the project out into a temporary repository. The project's index and worktrees are not touched.

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { type GitCall, git } from "../../system/git/git.ts";
import { repositoryAt } from "../repository/repository.ts";
import { GitObjects, SUBMODULE_MODE } from "./git-files.ts";

interface Copying {
  /** Whether to leave out what the project's sparse checkout does. */
  isSparse: boolean;
}

/** Fills the empty folder `root` from the repository that `call` is in. Returns the submodules that it has to leave empty. */
export async function checkOutCommit(commit: string, root: string, call: GitCall, copying: Copying): Promise<string[]> {
  const [facts, tags, files] = await Promise.all([
    git(["rev-parse", "--absolute-git-dir", "--show-object-format"], call),
    // Some builds take their version from `git describe`.
    git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"], call),
    new GitObjects(call).tree(commit),
  ]);
  const [gitDir = "", format] = facts.toString().split("\n");
  const commonDir = repositoryAt(call.cwd)?.commonDir ?? gitDir;
  const own = (name: string) => join(root, ".git", name);
  await git(["init", "--quiet", "--template=", `--object-format=${format}`], { ...call, cwd: root });
  writeAtomically(own("objects/info/alternates"), `${join(commonDir, "objects")}\n`);
  writeAtomically(own("packed-refs"), tags);
  writeAtomically(own("HEAD"), `${commit}\n`);
  if (existsSync(join(commonDir, "shallow"))) writeAtomically(own("shallow"), readFileSync(join(commonDir, "shallow")));

  // The project's own repository writes the files, since it has the filters and knows where to fetch what it lacks.
  const settings = [
    `core.hooksPath=${own("hooks")}`,
    "core.splitIndex=false",
    "index.sparse=false",
    ...(copying.isSparse ? [] : ["core.sparseCheckout=false"]),
  ];
  const place = [`--git-dir=${gitDir}`, `--work-tree=${root}`, ...settings.flatMap((setting) => ["-c", setting])];
  await git([...place, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit], {
    ...call,
    cwd: root,
    indexFile: own("index"),
  });

  const missing: string[] = [];
  for (const [path, { id }] of [...(files ?? [])].filter(([, { mode }]) => mode === SUBMODULE_MODE)) {
    const inner = { ...call, cwd: join(call.cwd, path) };
    if (!repositoryAt(inner.cwd) || !(await new GitObjects(inner).tree(id))) missing.push(path);
    else {
      mkdirSync(join(root, path), { recursive: true });
      missing.push(...(await checkOutCommit(id, join(root, path), inner, copying)).map((name) => `${path}/${name}`));
    }
  }
  return missing;
}
