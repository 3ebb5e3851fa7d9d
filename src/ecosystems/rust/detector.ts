import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  if (!folder.has("Cargo.toml")) return {};
  const scope = /^\s*\[workspace[\].]/m.test(folder.read("Cargo.toml")) ? " --workspace" : "";
  // Where there is no lock file, the first run writes one.
  const common = { from: "Cargo.toml", ...(!folder.has("Cargo.lock") && { outputs: ["Cargo.lock"] }) };
  return {
    tests: { ...common, run: `cargo test${scope}` },
    lint: { ...common, run: `cargo clippy${scope}`, needs: ["cargo", "cargo-clippy"], includes: ["types"] },
    types: { ...common, run: `cargo check${scope}` },
  };
}
