import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

/** `./...` stops at the edge of a module, so each module of a workspace is named. */
function packagesOf(folder: ProjectFolder): string {
  const uses = folder
    .read("go.work")
    .replace(/\/\/.*/g, "")
    .matchAll(/^\s*use\s*(?:\(([^)]*)\)|(\S+))/gm);
  const modules = [...uses].flatMap(([, several, one]) => (several ?? one ?? "").match(/[^\s"]+/g) ?? []);
  const inside = modules.filter((path) => !/^(\.\.|\/)/.test(path));
  const patterns = inside.map((path) => `./${path}/...`.replace(/(\.\/)+/, "./").replace("//", "/"));
  return patterns.join(" ") || "./...";
}

export function detect(folder: ProjectFolder): DetectedCommands {
  if (!folder.has("go.mod", "go.work")) return {};
  const [packages, from] = [packagesOf(folder), folder.has("go.work") ? "go.work" : "go.mod"];
  const linterFile = ["yml", "yaml", "toml", "json"].map((end) => `.golangci.${end}`).find((name) => folder.has(name));
  const hasLinter = linterFile !== undefined && folder.isInstalled("golangci-lint");
  // `go vet` type-checks too, and unlike `go build` it leaves no binary in the checkout.
  const vet = { run: `go vet ${packages}`, from };
  return {
    // The flags serve runs that Vouch does not start: without -v Go names no tests, and without -count it may replay.
    tests: { run: `go test -v -count=1 ${packages}`, from },
    lint: hasLinter ? { run: "golangci-lint run", from: linterFile } : vet,
    types: hasLinter && vet,
  };
}
