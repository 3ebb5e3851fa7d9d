import { expect, test } from "vitest";
import which from "which";
import { completion } from "../../src/cli/help/shell-completion.ts";
import { columns } from "../../src/cli/output/output.ts";
import { wrapLine } from "../../src/cli/output/wrap.ts";
import { sandbox } from "../support/sandbox.ts";

const onTerminal = (box, columns, command) =>
  box.sh(`script -qec 'stty cols ${columns}; ${command}' /dev/null`).trimEnd().split("\r\n");

test("the overview fits one screen, and `help all` sums up each command", async () => {
  const box = sandbox();
  const lines = (await box.vouch("--help")).split("\n");
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(await box.vouch("help", "all")).toMatch(/ {2}recheck +Rerun the checks/);
});

test("a narrow terminal gets whole words under their own column, and a pipe gets whole lines", async () => {
  const box = sandbox().with({ NO_COLOR: "1", TERM: "xterm" });
  const title = "Take the discount off before the tax is added, and never after it";
  await box.vouch("add", title);
  expect(onTerminal(box, 50, "vouch ready")).toEqual([
    "T-1  P2  Take the discount off before the tax is",
    "         added, and never after it",
    "Next: vouch start T-1",
  ]);
  const help = onTerminal(box, 60, "vouch add --help");
  expect(help.filter((line) => line.length > 60 && !line.includes("vouch "))).toEqual([]);
  expect(await box.vouch("ready")).toContain(title);
});

test("columns line up whatever the width of their characters", () => {
  const names = ["日本語", "🎉", "e\u0301", "abcd"];
  expect(columns(names.map((name) => [name, "|"]))).toEqual(["日本語  |", "🎉      |", "e\u0301       |", "abcd    |"]);
});

test("a fold counts no colour, counts wide characters twice, and leaves a command whole", () => {
  expect(wrapLine("\x1b[1mone\x1b[0m two", 7)).toHaveLength(1);
  expect(wrapLine("日本語 日本語", 10)).toEqual(["日本語", "  日本語"]);
  expect(wrapLine('Next: vouch done -m "one two"', 10)).toHaveLength(1);
});

test.each([
  ["rec", ["recheck"]],
  ["--as me space j", ["join"]],
  ["work T-3 pa", ["patch"]],
  ["review run f", ["full-pass"]],
  ["add Title --pri", ["--priority"]],
  ["add Title --classification c", ["confidential"]],
  ["list --status d", ["doing", "done"]],
  ["setup c", ["claude", "codex", "copilot", "cursor", "crush"]],
  ["config set gates.", ["gates.require_proof", "gates.require_witness", "gates.require_definition"]],
  ["help poll v", ["vote"]],
  ["serve --po", ["--port"]],
  ["search --is needs", ["needs-review"]],
  ["mcp --tools a", ["all"]],
  ["list --status = d", ["doing", "done"]],
  ["list --status = doing --lab", ["--label"]],
  ["say hi --reply msg : 1 --men", ["--mention"]],
  ["import ", []],
  ["run -- npm --js", []],
])("`vouch %s` completes to %j", async (line, words) => {
  expect((await completion("bash", line.split(" "))).split("\n").slice(0, -1)).toEqual(words);
});

test("a shell that keeps words whole gets the flag back with its value", async () => {
  expect(await completion("fish", ["list", "--status=bl"])).toBe("--status=blocked\n");
});

const ASKING = {
  bash: `eval "$(vouch completion bash)"; COMP_WORDS=(vouch space jo); COMP_CWORD=2; _vouch; echo "\${COMPREPLY[@]}"`,
  fish: "vouch completion fish | source; complete -C 'vouch space jo'",
  // It completes only in its line editor, so a second one is typed into.
  zsh: `zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'autoload compinit; compinit -uD; eval "$(vouch completion zsh)"; vouch() { [[ $1 = space ]] && echo "GOT $2." || command vouch "$@" }'
    zpty -w shell $'vouch space jo\\t'; zpty -r shell seen '*GOT j*.*'; zpty -d shell; echo \${seen##*GOT }`,
};

for (const [shell, script] of Object.entries(ASKING)) {
  test.skipIf(!process.env.CI && !which.sync(shell, { nothrow: true }))(`${shell} completes with its script`, () => {
    expect(sandbox().exec([shell, "-c", script]).stdout).toMatch(/^join\b/);
  });
}
