import { copyFileSync, mkdtempSync, readdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { pathWithin, unlessDiskFails } from "../files/files.ts";
import {
  foldersAbove,
  outerFirst,
  type Rule,
  realPaths,
  rulesOf,
  type SandboxProgram,
  type StateFolder,
} from "./policy.ts";

/**
 * Its own processes keep the environments of others out of sight, and end with it. Root must give up its capabilities,
 * or it could undo the mounts.
 */
const ISOLATION = [
  ...["--die-with-parent", "--new-session", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

/** A read-only mount does not keep a program from a socket, and whoever reaches these has the whole machine. */
const CONTAINER_SOCKETS = ["/run/docker.sock", "/run/podman", "/run/containerd"];

interface Mount {
  path: string;
  args: string[];
}

const bind = (flag: string, path: string, source = path): Mount => ({ path, args: [flag, source, path] });

const empty = (path: string): Mount => ({ path, args: ["--tmpfs", path] });

function mountOf({ access, path }: Rule): Mount {
  if (access !== "hidden") return bind(access === "writable" ? "--bind" : "--ro-bind-try", path);
  // A device on such a mount cannot be opened.
  return statSync(path).isDirectory() ? empty(path) : bind("--ro-bind", path, "/dev/null");
}

/** Puts a copy in the folder's place, with its files copied, its subfolders read-only, and no working files. */
function standIn({ path, working }: StateFolder, scratch: string): Mount[] {
  const copy = mkdtempSync(join(scratch, "state-"));
  const entries = readdirSync(path, { withFileTypes: true }).filter(
    ({ name }) => !working.some((start) => name.startsWith(start)),
  );
  for (const entry of entries) {
    const [from, to] = [join(path, entry.name), join(copy, entry.name)];
    if (entry.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    if (entry.isFile()) unlessDiskFails(() => copyFileSync(from, to));
  }
  const folders = entries.filter((entry) => entry.isDirectory());
  return [bind("--bind", path, copy), ...folders.map(({ name }) => bind("--ro-bind-try", join(path, name)))];
}

/** The entries of `folder` that hold any of these paths. */
function entriesHolding(folder: string, paths: readonly string[]): string[] {
  const names = paths.flatMap((path) => pathWithin(folder, path)?.split("/")[0] || []);
  return [...new Set(names)].map((name) => join(folder, name));
}

export const bubblewrap: SandboxProgram = {
  name: "bwrap",
  advice: "Install the package bubblewrap, and allow it user namespaces. ",
  trial: ISOLATION,
  args(policy, { scratch, env }) {
    const allowed = realPaths(policy.writable);
    const sockets = realPaths(CONTAINER_SOCKETS).filter((path) => !allowed.includes(path));
    // A copy protects its folder as well as a read-only mount, which would cover it.
    const copied = realPaths(policy.states.map(({ path }) => path));
    const readOnly = realPaths(policy.readOnly).filter((path) => !copied.includes(path));
    const rules = rulesOf({ ...policy, readOnly, hidden: [...policy.hidden, ...sockets] });
    // These hold other programs' files and sockets, so the sandbox gets empty ones.
    const shared = realPaths(["/tmp", "/var/tmp", env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`]);
    const needed = policy.needed.filter((path) => isAbsolute(path));
    const shown = shared.flatMap((folder) => entriesHolding(folder, [...needed, ...realPaths(needed)]));
    const states = policy.states.flatMap((state) =>
      realPaths([state.path]).flatMap((path) => standIn({ ...state, path }, scratch)),
    );
    const mounts = [
      ...shared.map(empty),
      ...shown.map((path) => bind("--ro-bind-try", path)),
      ...states,
      ...foldersAbove(rules).map((path) => bind("--bind", path)),
      ...rules.map(mountOf),
    ];
    const emptied = rules.filter(({ access, path }) => access === "hidden" && statSync(path).isDirectory());
    return [
      ...ISOLATION,
      ...outerFirst(mounts).flatMap(({ args }) => args),
      ...emptied.flatMap(({ path }) => ["--remount-ro", path]),
      "--",
    ];
  },
};
