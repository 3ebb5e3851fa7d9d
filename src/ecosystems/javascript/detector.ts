import { VouchError } from "../../core/errors/errors.ts";
import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

interface PackageJson {
  packageManager?: unknown;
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

export function detect(folder: ProjectFolder): DetectedCommands {
  if (!folder.has("package.json")) return {};
  const manifest = parsePackageJson(folder.read("package.json"));
  const named = String(manifest.packageManager).split("@")[0];
  const manager =
    [...PACKAGE_MANAGERS, NPM].find(({ name }) => name === named) ??
    PACKAGE_MANAGERS.find(({ files }) => folder.has(...files)) ??
    NPM;
  const script = (...names: string[]) => names.find((name) => typeof manifest.scripts?.[name] === "string");
  const run = (name: string | undefined) => name && `${manager.name} run ${name}`;

  const hasTests = script("test") && !String(manifest.scripts?.test).includes("no test specified");
  const hasTypeScript =
    folder.has("tsconfig.json") && Boolean(manifest.devDependencies?.typescript ?? manifest.dependencies?.typescript);
  const typesScript = script(
    "typecheck",
    "type-check",
    "types",
    "check-types",
    "check:types",
    "test:types",
    "lint:types",
    "tsc",
  );
  return {
    tests: hasTests ? manager.test : manager.name === "bun" && "bun test",
    lint: run(script("lint")),
    types: run(typesScript) ?? (hasTypeScript && `${manager.exec} tsc --noEmit`),
  };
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
