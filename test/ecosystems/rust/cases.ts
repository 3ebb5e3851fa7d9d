export const rust = {
  test: ["src/lib.rs", "#[test]\nfn adds() { assert!(f()); }", "#[test]\n#[ignore]\nfn adds() { assert!(f()); }"],
  commands: { "cargo clippy": "lint", "cargo +nightly check": "types" },
  projects: {
    Cargo: [{ "Cargo.toml": "[package]" }, ["cargo test", "cargo clippy"], ["cargo", "cargo-clippy"]],
    "a Cargo workspace": [
      { "Cargo.toml": "[workspace]" },
      ["cargo test --workspace", "cargo clippy --workspace"],
      ["cargo", "cargo-clippy"],
    ],
  },
  outputs: ["target/debug/shop"],
  runners: {
    "cargo test": {
      command: "cargo test",
      reports: ["cargo.txt", "cargo-colour.txt"],
      settings: ["Cargo.toml", "[lib]\ntest = false"],
    },
    nextest: {
      command: "cargo nextest run",
      reports: ["nextest.txt"],
      settings: [".config/nextest.toml", "[profile.default]\nretries = 9"],
    },
  },
};
