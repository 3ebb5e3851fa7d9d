// The least that any honest `status` must do: list the files, and look at each.
const { execFileSync } = require("node:child_process");
const { lstatSync } = require("node:fs");

const listing = execFileSync("git", ["ls-files", "-z", "-co", "--exclude-standard"], {
  encoding: "utf8",
  maxBuffer: 1 << 28,
});
for (const path of listing.split("\0")) if (path) lstatSync(path);
