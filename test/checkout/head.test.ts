import { expect, test } from "vitest";
import { headOf } from "../../src/checkout/repository/head.ts";
import { repositoryAt } from "../../src/checkout/repository/repository.ts";
import { PROJECT, sandbox } from "../support/sandbox.ts";

const COMMIT = "git add -A && git commit -q --allow-empty -m work";

test.each([
  ["a branch", `git checkout -qb fix/v1.2 && ${COMMIT}`],
  ["a packed branch", `${COMMIT} && git pack-refs --all`],
  ["a branch that has moved since it was packed", `git pack-refs --all && ${COMMIT}`],
  ["a symbolic branch", "git symbolic-ref refs/heads/alias refs/heads/main && git symbolic-ref HEAD refs/heads/alias"],
  ["a branch with an unusual name", `git checkout -qb 'café+1' && ${COMMIT}`],
  ["no branch", `git checkout -q --detach && ${COMMIT}`],
  ["a linked worktree", `git worktree add -q ../other && cd ../other && ${COMMIT}`, "../other"],
  ["SHA-256", `rm -rf .git && git init -q --object-format=sha256 && ${COMMIT}`],
  ["an unborn branch", "git checkout -q --orphan new"],
])("the head is the commit that git names, with %s", async (_, steps, folder = ".") => {
  const box = sandbox(PROJECT);
  box.sh(steps);
  const place = box.at(folder);
  const named = place.exec(["git", "rev-parse", "--quiet", "--verify", "HEAD"]).stdout.trim() || null;
  expect(await headOf(repositoryAt(place.cwd), place.env)).toBe(named);
});
