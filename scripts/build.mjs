// Builds dist/: the library, the executable, the board, and the schemas of a server's replies.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildBoard } from "./build-board.mjs";
import { buildCli } from "./build-cli.mjs";
import { buildLibrary } from "./build-library.mjs";
import { buildReplySchemas } from "./build-reply-schemas.mjs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

rmSync("dist", { recursive: true, force: true });
const libraryInputs = await buildLibrary();
buildReplySchemas();

const inputs = [...libraryInputs, ...(await buildCli()), ...Object.keys((await buildBoard()).inputs)];

const bundled = new Set(
  inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0] ?? []),
);
const notices = [...bundled].sort().map((folder) => {
  const { name, version, license } = readJson(join(folder, "package.json"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : license}\n`;
});
writeFileSync("dist/BUNDLED-LICENSES.txt", notices.join("\n---\n\n"));
