// Has Go build the copies of the changed files that have probes, in place of the files themselves.

const fs = require("node:fs");
const path = require("node:path");

const beside = (name) => path.join(__dirname, name);
const note = (event) => fs.appendFileSync(beside("coverage.jsonl"), `${JSON.stringify(event)}\n`);

/** With these, the probes would be measured as the project's code, or run where they cannot be heard. */
const RIVALS = ["cover", "coverprofile", "coverpkg", "covermode", "overlay", "exec"];

/** Returns the variables that do it. Unlike a flag, they also reach the programs that tests build. */
exports.watchLines = (command) => {
  if (!fs.existsSync(beside("probed.json"))) return {};
  const overlay = beside(`overlay-${process.pid}.json`);
  const rival = RIVALS.find(command.has);
  if (rival || command.runsElsewhere || /\s/.test(overlay)) {
    note({ event: "unknown", reason: `go test ran ${rival ? `with -${rival}` : "where it cannot be watched"}` });
    return {};
  }
  if (fs.existsSync(beside("built")))
    note({ event: "unknown", reason: "the tests may use a program that was built before them" });
  note({ event: "tests" });
  const probed = Object.entries(JSON.parse(fs.readFileSync(beside("probed.json"), "utf8")));
  // Go names files from $PWD, which may lead through a link.
  const aliases = probed.map(([file, copy]) => [path.resolve(process.env.PWD ?? ".", path.relative(".", file)), copy]);
  const isSame = ([alias], index) => fs.existsSync(alias) && fs.realpathSync(alias) === probed[index][0];
  fs.writeFileSync(overlay, JSON.stringify({ Replace: Object.fromEntries([...aliases.filter(isSame), ...probed]) }));
  return { GOFLAGS: `${process.env.GOFLAGS ?? ""} -overlay=${overlay}`.trim() };
};
