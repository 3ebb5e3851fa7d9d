// Makes the worktrees that lie inside the checkout look empty. Runners and linters search without regard to what git
// ignores, and would judge other tasks' unfinished work.

const { resolve } = require("node:path");
const { worktrees, empty } = require("./worktrees.json");

// `node --test` has taken its functions from `fs` before any preload runs, and all of them end here.
const { noDeprecation } = process;
try {
  process.noDeprecation = true;
  const binding = process.binding("fs");
  const { readdir } = binding;
  binding.readdir = function (path, ...rest) {
    return readdir.call(this, worktrees.includes(resolve(String(path))) ? empty : path, ...rest);
  };
} catch {
  // Another runtime may have no such binding.
} finally {
  if (!noDeprecation) Reflect.deleteProperty(process, "noDeprecation");
}
