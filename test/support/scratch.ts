import { chmodSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";

/** Where version managers keep their toolchains, which a new home folder would hide; and a build cache for Go. */
function toolchains(scratch) {
  const { RUSTUP_HOME = join(homedir(), ".rustup"), PYENV_ROOT = join(homedir(), ".pyenv") } = process.env;
  return {
    RUSTUP_HOME,
    PYENV_ROOT,
    GOCACHE: join(scratch, "go-cache"),
    GOPROXY: "off",
    CGO_ENABLED: "0",
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  };
}

/** Makes the folder that holds everything that the tests write. */
export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "vouch-test-")));
  chmodSync(scratch, 0o755);
  // These come before this machine's own on the tests' PATH.
  mkdirSync(join(scratch, "no-harness"));
  for (const harness of ["claude", "codex", "gemini", "copilot", "opencode", "cursor-agent"])
    writeFileSync(join(scratch, "no-harness", harness), "#!/bin/sh\necho not installed >&2\nexit 1\n", { mode: 0o755 });
  provide("scratch", scratch);
  provide("toolchains", toolchains(scratch));
  return () => rm(scratch, { recursive: true, force: true });
}
