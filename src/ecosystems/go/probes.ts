// Watches the changed lines through an overlay: Go compiles copies of their files that have a probe before each stretch.
// `-coverpkg` would change what `go test` prints, and links every covered package into every test binary.

import { appendFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import { LOG_FILE, type WatchEvent, type WatchedSource } from "../interface/line-watch.ts";
import type { StartedRun } from "../interface/run-support.ts";

const PACKAGE_CLAUSE = /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*package \w+/;
const PLATFORM =
  /_(aix|android|darwin|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|wasm|windows|386|amd64|arm(64)?|mips\w*|ppc64(le)?|riscv64|s390x)\.go$/;

const quoted = (event: WatchEvent) => JSON.stringify(`${JSON.stringify(event)}\n`);

/** Every line keeps its number. The names end in `suffix`, since a package may have several such files. */
function withProbes(text: string, { path, stretches }: WatchedSource, suffix: number, log: string): string {
  const probed = stretches.filter(({ opening }) => opening !== undefined);
  const lines = text.replace(PACKAGE_CLAUSE, `$&; import vouchOS${suffix} "os"`).split("\n");
  for (const [index, { opening = 0 }] of probed.entries())
    lines[opening - 1] = `vouchProbe${suffix}(${index});/*line :${opening}:1*/${lines[opening - 1]}`;
  const loaded = quoted({ event: "loaded", path, ids: probed.map(({ id }) => id) });
  return `//line ${path}:1:1
${lines.join("\n")}

var vouchRan${suffix} [${probed.length + 1}]bool
var vouchEvents${suffix} = [...]string{${[...probed.map(({ id }) => quoted({ event: "ran", ids: [id] })), loaded].join(", ")}}

func init() { vouchProbe${suffix}(${probed.length}) }

//go:norace
func vouchProbe${suffix}(vouchIndex int) {
	if !vouchRan${suffix}[vouchIndex] {
		vouchRecord${suffix}(vouchIndex)
	}
}

//go:norace
//go:noinline
func vouchRecord${suffix}(vouchIndex int) {
	vouchRan${suffix}[vouchIndex] = true
	vouchLog, _ := vouchOS${suffix}.OpenFile(${JSON.stringify(log)}, vouchOS${suffix}.O_WRONLY|vouchOS${suffix}.O_APPEND, 0)
	vouchLog.WriteString(vouchEvents${suffix}[vouchIndex])
	vouchLog.Close()
}
`;
}

/** Writes the copies into the reporters' folder, and lists them in `probed.json`, if a Go file is to be watched. */
export function addProbes(run: StartedRun, folder: string): void {
  const files = run.readsTests ? run.watchLines(/\.go$/, folder) : [];
  if (files.length === 0) return;
  const log = join(folder, LOG_FILE);
  const replaced: Record<string, string> = {};
  const note = (event: WatchEvent) => appendFileSync(log, `${JSON.stringify(event)}\n`);
  writeFileSync(log, "");
  for (const [index, file] of files.entries()) {
    const text = textOrEmpty(file.path).replace(/^\uFEFF/, "");
    if (/^\/\/go:build |^\/\/ \+build /m.test(text) || PLATFORM.test(file.path))
      note({ event: "optional", path: file.path });
    if (!PACKAGE_CLAUSE.test(text) || /^(import)?\s*"C"$|^\/\/(line |go:nosplit)/m.test(text)) {
      const ids = file.stretches.map(({ id }) => id);
      note({ event: "unknown", reason: "it uses cgo or the compiler's directives", ids });
      continue;
    }
    replaced[file.path] = join(folder, `${index}-${basename(file.path)}.txt`);
    writeFileSync(replaced[file.path] as string, withProbes(text, file, index, log));
  }
  writeFileSync(join(folder, "probed.json"), JSON.stringify(replaced));
}
