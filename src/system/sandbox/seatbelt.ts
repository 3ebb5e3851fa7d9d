import { foldersAbove, outerFirst, type Rule, realPaths, rulesOf, type SandboxProgram } from "./policy.ts";

const OPENING = [
  "(version 1)",
  "(allow default)",
  '(deny file-write* (subpath "/"))',
  '(allow file-write* (subpath "/dev"))',
  // Each of these would have a program run outside, or show another's environment.
  "(deny appleevent-send lsopen job-creation)",
  "(deny signal process-info*)",
  "(allow signal process-info* (target same-sandbox))",
  "(deny network-outbound (remote unix-socket))",
  '(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))',
];

const quote = (path: string) => JSON.stringify(path);

function clauseOf({ access, path }: Rule): string {
  const within = `(subpath ${quote(path)})`;
  return {
    writable: `(allow file-read-data file-write* ${within}) (allow network-outbound (remote unix-socket ${within}))`,
    readOnly: `(allow file-read-data ${within}) (deny file-write* ${within})`,
    hidden: `(deny file-read-data file-write* ${within})`,
  }[access];
}

/** The sandbox of macOS. It cannot put a copy in a folder's place, so a tool's working files are its real ones. */
export const seatbelt: SandboxProgram = {
  name: "sandbox-exec",
  advice: "It is in /usr/bin, and cannot run within another sandbox. ",
  trial: ["-p", OPENING.join("\n")],
  args(policy) {
    const rules = rulesOf(policy);
    const working = policy.states
      .flatMap((state) => realPaths([state.path]).flatMap((path) => state.working.map((start) => `${path}/${start}`)))
      .map((path) => ({ path, clause: `(allow file-write* (prefix ${quote(path)}))` }));
    const clauses = outerFirst([...working, ...rules.map((rule) => ({ ...rule, clause: clauseOf(rule) }))]);
    const fixed = foldersAbove(rules).map((path) => `(deny file-write-unlink (literal ${quote(path)}))`);
    return ["-p", [...OPENING, ...clauses.map(({ clause }) => clause), ...fixed].join("\n")];
  },
};
