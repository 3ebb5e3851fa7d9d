import { anyPattern } from "../../ecosystems/index.ts";
import { anyHarnessPattern } from "../../harnesses/index.ts";

// What well-known programs do to files. Each pattern is tried on a command as one line, from its program's name on.

const oneOf = (...patterns: string[]) => new RegExp(`^(${patterns.join("|")})( |$)`, "s");

/**
 * Takes patterns for any line, and for some programs the pattern of what follows the name. The latter is compiled only
 * for a line that starts with that program, since to compile them all would slow every hook.
 */
function commandsOf(patterns: string[], byProgram: Record<string, string>) {
  const general = oneOf(...patterns);
  return {
    test(line: string): boolean {
      const [program = ""] = line.split(" ", 1);
      const rest = Object.hasOwn(byProgram, program) && byProgram[program];
      return (rest && oneOf(`${program}(${rest})`).test(line)) || general.test(line);
    },
  };
}

const ARGS = "( \\S+)*?";
const GIT_OPTIONS = "(( -[Cc] \\S+)| -\\S+)*";
const LISTING = "( (-[arvln]+|--(list|all|show-current|verbose|remotes|(no-)?merged|contains|sort=\\S+|format=\\S+)))*";

/** These run the command that follows their own options. */
export const WRAPPER = oneOf(
  "(sudo|doas)( -[ugC] \\S+| -\\S+)*",
  "env( -[uC] \\S+| -\\S*| \\w+=\\S*)*",
  "(command|builtin|exec|nohup|time|setsid|stdbuf|busybox)( -[^vV ]\\S*)*",
  "(nice|ionice)( -[nc] \\S+| -\\S+)*",
  "timeout( -[sk] \\S+| -\\S+)* \\S+",
  "xargs( -[IJnPLdEsa] \\S+| -\\S+)*",
);

const SED_EDITS = `${ARGS} (-[a-zA-Z]*i\\S*|--in-place\\S*)`;
const AWK_EDITS = `${ARGS} (-i|--include) inplace`;
const SORT_EDITS = `${ARGS} (-o\\S*|--output\\S*)`;

export const EDITS = commandsOf(
  [
    "rm|rmdir|unlink|shred|mv|cp|ln|install|rsync|touch|mkdir|mkfifo|chmod|chown|chgrp|truncate|patch|trash|sponge",
    anyHarnessPattern("editPrograms"),
    "ed|ex|vim?|nvim|nano|zip|wget|dos2unix|unix2dos|rename",
    "unzip(?! -[lptvZ])|(gunzip|gzip|bzip2|xz)(?! -\\w*[clt])",
    `${anyPattern(({ commands }) => commands?.installers, /brew|apt(-get)?|dnf|yum/)} (install|uninstall|add|remove|purge|sync|lock|update|upgrade)`,
    `${anyPattern(({ commands }) => commands?.formatters)}(?!${ARGS} --(check|diff)\\S*)`,
    `${anyPattern(({ commands }) => commands?.fixers)}${ARGS} --(write|fix|apply)`,
    `${anyPattern(({ commands }) => commands?.snapshotUpdaters)}${ARGS} (-u|--update(-?[sS]napshots?)?|--snapshot-update)`,
    anyPattern(({ commands }) => commands?.edits),
    "(systemctl( --user)? (enable|disable|mask|unmask)|launchctl (load|unload|bootstrap|bootout|enable|disable)|defaults (write|delete)|crontab (?!-l)\\S+)",
  ],
  {
    tee: `( -\\S+)* (?!-|/dev/(null|stdout|stderr)( |$))\\S+`,
    dd: `${ARGS} of=(?!/dev/null)\\S+`,
    sed: SED_EDITS,
    gsed: SED_EDITS,
    awk: AWK_EDITS,
    gawk: AWK_EDITS,
    yq: `${ARGS} (-i|--inplace)`,
    sort: SORT_EDITS,
    tree: SORT_EDITS,
    curl: `${ARGS} (-[a-zA-Z]*[oO]|--output|--remote-name)(?! (/dev/null|-)( |$))`,
    find: `${ARGS} -(delete|fprint\\w*|fls)`,
    tar: `${ARGS} (-?[a-zA-Z]{0,3}[xc][zjJvpf]*|--extract|--create)`,
    git: [
      `${GIT_OPTIONS} (add|am|apply(?!${ARGS} --(check|stat))|checkout|cherry-pick|clean(?!${ARGS} (-\\w*n|--dry-run))|clone|commit|init|merge|mv|pull|push|rebase|reset|restore|revert|rm|switch|update-index|update-ref)`,
      `${GIT_OPTIONS} (stash(?! (list|show))|worktree (add|remove|move|prune)|(branch|tag)${ARGS} -[dDmMf])`,
      `${GIT_OPTIONS} \\S+${ARGS} --output\\S*`,
    ].join("|"),
  },
);

const SED_READS = "(?!.*(^|[\\s;/}$\\dgip])[wWe]( |$))";
const AWK_READS = "(?!.*(>|\\bsystem\\b|\\|))";

/** Commands that only read. `EDITS` is tried first, since it has the flags that make some of these write. */
export const READS = commandsOf(
  [
    "cat|head|tail|less|more|bat|nl|tac|od|xxd|hexdump|strings|wc|cut|tr|sort|column|fold|rev|paste|join|comm|diff|cmp|jq|yq|tee",
    "zcat|unzip|gunzip|gzip|bzip2|xz",
    "[ef]?grep|rg|ag|ack|ls|tree|find|fd|stat|file|du|df|readlink|realpath|basename|dirname|(sha\\d*|md5|ck)sum",
    "cd|pushd|popd|pwd|echo|printf|true|false|:|test|\\[|sleep|date|seq|which|type|whereis|command -[vV]|export|set|unset|exit|read",
    "env|printenv|whoami|id|uname|hostname|ps|pgrep|lsof|nproc|free|uptime",
    anyPattern(({ commands }) => commands?.reads),
    "\\S+ (--version|--help|-V)$",
    "systemctl( --user)? (status|is-\\S+|list-\\S+|show|cat)|launchctl (list|print)|crontab -l|defaults read",
  ],
  {
    uniq: "( -\\S+)*( \\S+)?$",
    sed: SED_READS,
    gsed: SED_READS,
    awk: AWK_READS,
    gawk: AWK_READS,
    git: [
      `${GIT_OPTIONS} (status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|describe|shortlog|cat-file|merge-base|check-ignore|reflog(?! (expire|delete))|stash (list|show)|worktree list|config (--get\\S*|-l|--list))`,
      `${GIT_OPTIONS} (branch|tag|remote)${LISTING}$`,
    ].join("|"),
  },
);

export const INTERPRETER = new RegExp(`^${anyPattern(({ commands }) => commands?.inlineInterpreters, /g?awk/)}$`);

/** Matches the part of an inline script that writes a file. Most languages have `open` and `print`. */
export const SCRIPT_WRITES = new RegExp(
  anyPattern(
    ({ commands }) => commands?.inlineWrites,
    [/\bopen\s*\([^)]*(,\s*(mode\s*=\s*)?['"]([wax]|r\+|>)|['"]>)/, /\bprintf?\b[^;}]*>>?\s*"/],
  ),
);
