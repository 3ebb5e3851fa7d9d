import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  if (!folder.has("Cargo.toml")) return {};
  const scope = /^\s*\[workspace[\].]/m.test(folder.read("Cargo.toml")) ? " --workspace" : "";
  return { tests: `cargo test${scope}`, lint: `cargo clippy${scope}`, types: `cargo check${scope}` };
}
