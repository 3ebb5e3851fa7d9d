import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  if (!folder.has("go.mod")) return {};
  const hasLinter = folder.has(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json");
  // Without -v Go names no tests, and without -count it may replay a cached result.
  // `go vet` type-checks too, and unlike `go build` it leaves no binary in the checkout.
  return {
    tests: "go test -v -count=1 ./...",
    lint: hasLinter ? "golangci-lint run" : "go vet ./...",
    types: hasLinter && "go vet ./...",
  };
}
