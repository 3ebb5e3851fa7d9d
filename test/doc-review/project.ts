import { onTestFinished } from "vitest";
import { openVouch } from "../../src/index.ts";
import { scriptedApi } from "../support/model.ts";
import { CLI, sandbox } from "../support/sandbox.ts";

export const gate = (frontMatter = "") =>
  `${frontMatter && `---\n${frontMatter}\n---\n`}## Failure mode\nIt is vague.\n## Test\nLook for vagueness.\n`;

export const PASS = "## Summary\nAll is well.\n\n## Findings\nNone.\n\n## Result: PASS";

export const finding = (quote, level = "WARN") =>
  `## Summary\nNot so well.\n\n## Findings\n- ${level}: This is vague.\n  > ${quote}\n\n## Result: ${level}`;

export const namesIn = (prompt, tag) =>
  [...prompt.matchAll(new RegExp(`^<${tag}-\\w+ name="(.*)">$`, "gm"))].map(([, name]) => name);

/** Gives `review` for each criterion of the call. */
export function answering({ prompt }, review = PASS) {
  const ids = namesIn(prompt, "criterion");
  if (ids[0].includes("critique")) return PASS.replace("PASS", "REPORT");
  return ids.length === 1 ? review : ids.map((id) => `# Gate: ${id}\n\n${review}`).join("\n\n");
}

export const DOCS = {
  "docs/a.md":
    "---\ndescription: About retries\ntags: [x]\n---\n# Retries\n\nWe retry a few times,\nand then give up.\n",
  "docs/b.md": "# Limits\n\nThe [limit](../src/limit.js) is 10.\n",
  "src/limit.js": "export const limit = 10;\n",
  "review-gates/own/one.md": gate("watches: [body]"),
  "review-gates/own/two.md": gate("watches: [title]\nreads: nothing"),
};

/** A folder of Markdown with a scripted model for its one profile, and no ledger. */
export async function reviewing(script = answering, files = DOCS, { git = true, more = "" } = {}) {
  const model = await scriptedApi(script);
  const box = sandbox(
    { "vouch.toml": `[review]\nbuilt_in = false\n${model.profile("openai", more)}`, ...files },
    { git },
  );
  const vouch = openVouch({ cwd: box.cwd, env: box.env });
  onTestFinished(vouch.close);
  const status = (input) => vouch.call("review_status", { limit: 1000, ...input });
  return {
    box,
    model,
    call: vouch.call,
    status,
    sweep: (input) =>
      vouch.call("review_gates", {
        ...(!input?.resume && { notes: ["docs"], criteria: ["own"] }),
        max_workers: 1,
        ...input,
      }),
    /** Each pair's state, and what made it stale. */
    states: async (input = { notes: ["docs"] }) =>
      Object.fromEntries(
        (await status(input)).items.map(({ note, criterion, state, changed }) => [
          `${note} ${criterion}`,
          [state, ...changed].join(" "),
        ]),
      ),
    edit: (path, from, to) => box.write(path, box.read(path).replace(from, to)),
  };
}

export const ONE = { notes: ["docs/a.md"], criteria: ["own/one"] };

// Every write that counts ends in a rename, and so does taking a lock, which is a folder.
const KILLER = `const fs = require("node:fs"), rename = fs.renameSync;
let left = Number(process.env.WRITES);
fs.renameSync = (from, to) => {
  if (!to.startsWith(process.cwd()) || to.includes("/.git/") || left-- > 0) return rename(from, to);
  const text = fs.statSync(from).isFile() ? fs.readFileSync(from, "utf8") : "";
  if (/"outcome": "answered"/.test(text) && !/taken_as/.test(text) && !/"outcome": "answered"/.test(fs.readFileSync(to, "utf8"))) fs.writeSync(1, "lost");
  process.kill(process.pid, "SIGKILL");
};`;

/** Runs a command, and kills it once it has made so many writes. An answer is lost only on its way to the disk. */
export async function killedAt(box, writes, args) {
  box.write("../killer.cjs", KILLER);
  const line = [process.execPath, "--require", box.path("../killer.cjs"), CLI, ...args];
  const { status, stdout } = await box.with({ WRITES: `${writes}` }).spawn(line).ended;
  return { isKilled: status === null, isAnswerLost: stdout === "lost" };
}
