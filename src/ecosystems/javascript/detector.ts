import { VouchError } from "../../core/errors/errors.ts";
import type { DetectedCommand, DetectedCommands, ProjectFolder } from "../interface/detector.ts";
import { jsonTable } from "../interface/watched-files.ts";

interface PackageJson {
  scripts?: Record<string, unknown>;
  dependencies?: Record<string, unknown>;
  devDependencies?: Record<string, unknown>;
}

const PACKAGE_MANAGERS = [
  { name: "pnpm", files: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], test: "pnpm test", exec: "pnpm exec" },
  { name: "yarn", files: ["yarn.lock"], test: "yarn test", exec: "yarn run" },
  // `bun test` is Bun's own runner, which ignores the package's test script.
  { name: "bun", files: ["bun.lock", "bun.lockb"], test: "bun run test", exec: "bun run" },
];

const NPM = { name: "npm", test: "npm test", exec: "npx --no-install" };

const TYPES_SCRIPTS = [
  "typecheck",
  "type-check",
  "types",
  "check-types",
  "check:types",
  "test:types",
  "lint:types",
  "tsc",
];

/** For a package that depends on a runner and has no script for it. */
const RUNNER_COMMANDS = { vitest: "vitest run", jest: "jest", mocha: "mocha" };

/** The package manager that the project names, or whose files it has. */
export function managerOf(folder: ProjectFolder): typeof NPM {
  const named = String(jsonTable(folder.read("package.json")).packageManager).split("@")[0];
  return (
    [...PACKAGE_MANAGERS, NPM].find(({ name }) => name === named) ??
    PACKAGE_MANAGERS.find(({ files }) => folder.has(...files)) ??
    NPM
  );
}

export function detect(folder: ProjectFolder): DetectedCommands {
  if (!folder.has("package.json")) return {};
  const manifest = parsePackageJson(folder.read("package.json"));
  const scripts = new Map(
    Object.entries(manifest.scripts ?? {}).flatMap(([name, text]) =>
      typeof text === "string" && !text.includes("no test specified") ? [[name, text] as const] : [],
    ),
  );
  const own = managerOf(folder);
  // npm runs any package's scripts, unless they call the other manager, or only that can find the packages.
  const mayUseNpm = !folder.isInstalled(own.name) && folder.isInstalled("npm") && !folder.has(".pnp.cjs");
  const managerFor = (commands: string[]) =>
    mayUseNpm && !new RegExp(`\\b(${own.name}|turbo|nx)\\b`).test(commands.join(" ")) ? NPM : own;

  const typesScript = TYPES_SCRIPTS.find((name) => scripts.has(name));
  function fromScript(name: string | undefined): DetectedCommand | undefined {
    if (name === undefined || !scripts.has(name)) return undefined;
    const commands = commandsOf(name, scripts);
    const runs = (other = "") =>
      other !== name && scripts.has(other) && commandsOf(other, scripts).every((one) => commands.includes(one));
    const hasTypes = typesScript ? runs(typesScript) : commands.some((one) => /^tsc( --noEmit)?$/.test(one));
    const manager = managerFor(commands);
    return {
      run: name === "test" ? manager.test : `${manager.name} run ${name}`,
      from: `the script "${name}" in package.json${manager === own ? "" : `, with npm since ${own.name} is not installed`}`,
      // Two scripts that do the same must not leave each other out.
      includes: [
        ...(name === "test" && runs("lint") ? (["lint"] as const) : []),
        ...(name !== typesScript && hasTypes ? (["types"] as const) : []),
      ],
    };
  }
  const dependsOn = (name: string) => Boolean(manifest.devDependencies?.[name] ?? manifest.dependencies?.[name]);
  const fromDependency = (name: string, command: string) =>
    dependsOn(name) && { run: `${managerFor([]).exec} ${command}`, from: `${name} in package.json` };

  const runners = Object.entries(RUNNER_COMMANDS).map(([name, command]) => fromDependency(name, command));
  return {
    tests: fromScript("test") ?? runners.find(Boolean) ?? (own.name === "bun" && { run: "bun test", isGuess: true }),
    lint: fromScript("lint"),
    types: fromScript(typesScript) ?? (folder.has("tsconfig.json") && fromDependency("typescript", "tsc --noEmit")),
  };
}

/** The commands of a script, of the hooks around it, and of the scripts that those start. */
function commandsOf(name: string, scripts: ReadonlyMap<string, string>): string[] {
  const [reached, commands] = [new Set([name]), [] as string[]];
  for (const script of reached) {
    const texts = [`pre${script}`, script, `post${script}`].flatMap((one) => scripts.get(one) ?? []);
    for (const command of texts.flatMap((text) => text.split("&&")).map((one) => one.trim())) {
      commands.push(command);
      const [, one, several] =
        /^(?:(?:npm run(?:-script)?|(?:pnpm|yarn|bun)(?: run)?|node --run)(?: -s| --silent)? (\S+)(?: -s| --silent)?|(?:run-[sp]|npm-run-all) (.+))$/.exec(
          command,
        ) ?? [];
      for (const word of (one ?? several)?.split(" ") ?? []) if (scripts.has(word)) reached.add(word);
    }
  }
  return commands;
}

function parsePackageJson(source: string): PackageJson {
  try {
    return JSON.parse(source) ?? {};
  } catch (error) {
    throw new VouchError("invalid_input", "package.json is not valid JSON.", "Mend it, then run `vouch init` again.", {
      cause: error,
    });
  }
}
