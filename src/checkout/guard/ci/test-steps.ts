// Reads the steps that run tests out of a CI file or a hook, and out of the scripts that those call.
// The many formats differ little in how they nest commands.

import { posix } from "node:path";
import { load } from "js-yaml";
import { type ScriptFormat, valueAtDottedPath } from "../../../ecosystems/interface/watched-files.ts";
import type { FileTree } from "../../content/content.ts";
import { isSameCommand, reasonToReview, recogniseCommand } from "../../project/recognise.ts";
import { textAt } from "../compare/file-version.ts";
import { isShellScript, namesIn } from "../scripts.ts";
import { branchesOf, eventsOf, flawOf, isTable, type Table } from "./conditions.ts";
import { commandsIn, type Shell, type ShellCommand } from "./shell-commands.ts";

export interface Step {
  path: string;
  command: string;
  words: string[];
  /** `perhaps` is enough for a step to take another's place, and too little for it to be missed. */
  runsTests: "yes" | "perhaps" | "no";
  /** Why a failure of it would go unnoticed, if it would. */
  flaw: string | null;
  /** The steps of the project's scripts that it calls. */
  inner: Step[];
}

const COMMAND_KEYS = /^(run|script|scripts|command|commands|cmd|entry|bash|pwsh|powershell|test_script)$/;

/** A script of the project's, or a shared workflow, whose name says that it runs the tests. */
const NAMED_FOR_TESTS = /^\S*[/.]\S*$(?<=(^|[^a-z])(tests?|ci|specs?)([^a-z/][^/]*)?)(?<!:)/i;

/** These run no tests, whatever their arguments say. */
const CHORE =
  /^(echo|printf|true|exit|test|\[+|if|cd|ls|cat|tee|rm|cp|mv|mkdir|touch|chmod|export|git|\S*:)( |$)| (install|add) /;

const MAX_VISITS = 100_000;

/** A file that does not parse runs nothing. */
function settingsIn(text: string): Table {
  try {
    // GitLab's references lead to steps that are read where they stand.
    return Object(load(text.replaceAll("!reference", ""), { json: true }));
  } catch {
    return {};
  }
}

const textOrEmpty = async (content: FileTree, path: string) => (await textAt(content, path))?.text ?? "";

export async function branchesNamedIn(content: FileTree, paths: readonly string[]): Promise<Set<string>> {
  const texts = await Promise.all(paths.map((path) => textOrEmpty(content, path)));
  return new Set(texts.map(settingsIn).flatMap(branchesOf));
}

interface Reading {
  /** The check's own command, which runs tests whatever it is called. */
  check: readonly string[];
  formats: readonly ScriptFormat[];
  branches: ReadonlySet<string>;
}

/** Reads one version of a project. */
export class StepReader {
  readonly #content: FileTree;
  readonly #reading: Reading;
  readonly #scripts = new Map<string, Step[]>();

  constructor(content: FileTree, reading: Reading) {
    this.#content = content;
    this.#reading = reading;
  }

  async stepsIn(path: string): Promise<Step[]> {
    const text = await textOrEmpty(this.#content, path);
    if (!/\.ya?ml$/.test(path)) {
      const script = text.replace(/\b(sh|bat)\s*\(?\s*(['"]{1,3})(.*?)\2/gs, "\n$3\n");
      return this.#stepsOf(path, script, { folder: ".", pipefail: false, errexit: true });
    }
    const settings = settingsIn(text);
    const events = eventsOf(settings, { paths: [...this.#content.keys()], branches: this.#reading.branches });
    const steps: Step[] = [];
    let visits = 0;
    const visit = async (value: unknown, key: string, flaw: string | null, shell: Shell): Promise<void> => {
      // Aliases can make a small file into a vast tree.
      if (++visits > MAX_VISITS) return;
      if (Array.isArray(value)) for (const item of value) await visit(item, key, flaw, shell);
      else if (isTable(value)) {
        const [ownFlaw, ownShell] = [flaw ?? flawOf(value, events), shellOf(value, shell)];
        for (const [name, inner] of Object.entries(value)) await visit(inner, name, ownFlaw, ownShell);
      } else if (typeof value !== "string") return;
      else if (COMMAND_KEYS.test(key))
        for (const step of await this.#stepsOf(path, value, shell)) steps.push({ ...step, flaw: flaw ?? step.flaw });
      else if (key === "uses" && /\.ya?ml(@|$)/.test(value)) {
        const command = value.replace(/@.*/, "");
        if (NAMED_FOR_TESTS.test(command))
          steps.push({ path, command, words: [command], runsTests: "yes", flaw, inner: [] });
      }
    };
    // GitHub's default is `bash -e`. GitLab and CircleCI add pipefail, and the others are taken to.
    await visit(settings, "", null, { folder: ".", pipefail: !path.startsWith(".github/"), errexit: true });
    return steps;
  }

  async #stepsOf(path: string, script: string, shell: Shell, within?: ScriptFormat): Promise<Step[]> {
    const steps: Step[] = [];
    for (const command of commandsIn(script, shell)) {
      const { words } = command;
      const disarmed = recogniseCommand(words) === "tests" && reasonToReview(words, "tests");
      steps.push({
        path,
        command: words.join(" "),
        words,
        runsTests: runsTests(words, this.#reading.check),
        flaw: command.flaw ?? (disarmed ? `that ${disarmed}` : null),
        inner: await this.#calledBy(command, within),
      });
    }
    return steps;
  }

  async #calledBy({ words, folder }: ShellCommand, within?: ScriptFormat): Promise<Step[]> {
    const shell = { folder, pipefail: words.includes("pipefail"), errexit: true };
    const file = posix.join(folder, programOf(words));
    if (isShellScript(file) && this.#content.has(file)) {
      const errexit = words.some((word) => /^-[a-z]*e/.test(word));
      const text = await textOrEmpty(this.#content, file);
      return this.#once(file, () => this.#stepsOf(file, text, { ...shell, errexit }));
    }
    const { formats } = this.#reading;
    const line = words.join(" ");
    const isNamed = namesIn(line, formats);
    const steps: Step[] = [];
    for (const format of formats.filter((one) => one.isUsedBy(line, one === within)))
      for (const path of format.defaultFiles.map((name) => posix.join(folder, name))) {
        const text = await textOrEmpty(this.#content, path);
        const own = { ...shell, pipefail: text.includes("pipefail") };
        for (const [name, script] of format.parse(text)) {
          const body = format.linesAreCommands ? script.lines.map((one) => one.text).join("\n") : script.text;
          if (isNamed(name))
            steps.push(...(await this.#once(`${path} ${name}`, () => this.#stepsOf(path, body, own, format))));
        }
      }
    return steps;
  }

  /** A script that calls itself finds nothing more there. */
  async #once(key: string, read: () => Promise<Step[]>): Promise<Step[]> {
    if (!this.#scripts.has(key)) this.#scripts.set(key, []).set(key, await read());
    return this.#scripts.get(key) ?? [];
  }
}

function shellOf(table: Table, outer: Shell): Shell {
  const setting = (key: string) => table[key] ?? valueAtDottedPath(table, `defaults.run.${key}`);
  const [name, folder] = [setting("shell"), setting("working-directory")];
  return {
    ...outer,
    ...(typeof folder === "string" && { folder }),
    // PowerShell, the default on Windows, keeps a program's exit code through `tee`.
    ...(/^windows/.test(String(table["runs-on"])) && { pipefail: true }),
    ...(typeof name === "string" && { pipefail: /^(bash|pwsh|powershell)$|pipefail/.test(name) }),
  };
}

const programOf = ([first = "", ...rest]: readonly string[]) =>
  /^((ba|z)?sh|source|\.)$/.test(first) ? (rest.find((word) => !/^-|^pipefail$/.test(word)) ?? "") : first;

function runsTests(words: readonly string[], check: readonly string[]): Step["runsTests"] {
  const isCheck = check.length > 0 && isSameCommand(words, check);
  if (isCheck || recogniseCommand(words) === "tests" || NAMED_FOR_TESTS.test(programOf(words))) return "yes";
  const line = words.join(" ");
  const wrapsRunner = words.slice(0, 20).some((_, index) => recogniseCommand(words.slice(index)) === "tests");
  return !CHORE.test(line) && (wrapsRunner || /(^|[\s(])tests?(\s|$)|\$\S*test/i.test(line)) ? "perhaps" : "no";
}
