import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../dist/vouch.cjs", import.meta.url));

/** A committed repository with one check, in a clean environment: NODE_EXTRA_CA_CERTS alone would flatter every ratio. */
export function makeProject(scratch, name, files, cli = CLI) {
  const cwd = join(scratch, name);
  const env = { PATH: process.env.PATH, HOME: scratch };
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = bench\nemail = bench@example.com\n[gc]\nauto = 0\n");
  write("vouch.toml", '[checks.build]\nrun = "node -e 0"\n');
  for (let index = 0; index < files; index++) {
    write(
      `packages/p${index % 20}/src/part${index % 400}/module${index}.js`,
      `export const value = ${index};\n`.repeat(40),
    );
  }
  const run = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: "pipe" });
  for (const args of [["init"], ["add", "--all"], ["commit", "--quiet", "--message", "Begin"]]) run("git", ...args);
  return {
    cwd,
    env,
    cli,
    write,
    vouch: (...args) => run(process.execPath, cli, ...args),
    subject: (label, argv, more) => ({ name: label, argv, cwd, env, ...more }),
    vouchSubject: (label, args, more) => ({ name: label, argv: [process.execPath, cli, ...args], cwd, env, ...more }),
  };
}
