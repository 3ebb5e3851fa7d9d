import { anyPattern } from "../../ecosystems/index.ts";
import { anyHarnessPattern } from "../../harnesses/index.ts";

// What well-known programs do to files. Each pattern is tried on a command as one line, from its program's name on.

const oneOf = (...patterns: string[]) => new RegExp(`^(${patterns.join("|")})( |$)`, "s");

const ARGS = "( \\S+)*?";
const GIT = "git(( -[Cc] \\S+)| -\\S+)*";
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

export const EDITS = oneOf(
  "rm|rmdir|unlink|shred|mv|cp|ln|install|rsync|touch|mkdir|mkfifo|chmod|chown|chgrp|truncate|patch|trash|sponge",
  anyHarnessPattern("editPrograms"),
  "ed|ex|vim?|nvim|nano|zip|wget|dos2unix|unix2dos|rename",
  "unzip(?! -[lptvZ])|(gunzip|gzip|bzip2|xz)(?! -\\w*[clt])",
  `tee( -\\S+)* (?!-|/dev/(null|stdout|stderr)( |$))\\S+`,
  `dd${ARGS} of=(?!/dev/null)\\S+`,
  `g?sed${ARGS} (-[a-zA-Z]*i\\S*|--in-place\\S*)`,
  `g?awk${ARGS} (-i|--include) inplace`,
  `yq${ARGS} (-i|--inplace)`,
  `(sort|tree)${ARGS} (-o\\S*|--output\\S*)`,
  `curl${ARGS} (-[a-zA-Z]*[oO]|--output|--remote-name)(?! (/dev/null|-)( |$))`,
  `find${ARGS} -(delete|fprint\\w*|fls)`,
  `tar${ARGS} (-?[a-zA-Z]{0,3}[xc][zjJvpf]*|--extract|--create)`,
  `${GIT} (add|am|apply(?!${ARGS} --(check|stat))|checkout|cherry-pick|clean(?!${ARGS} (-\\w*n|--dry-run))|clone|commit|init|merge|mv|pull|push|rebase|reset|restore|revert|rm|switch|update-index|update-ref)`,
  `${GIT} (stash(?! (list|show))|worktree (add|remove|move|prune)|(branch|tag)${ARGS} -[dDmMf])`,
  `${GIT} \\S+${ARGS} --output\\S*`,
  `${anyPattern(({ commands }) => commands?.installers, /brew|apt(-get)?|dnf|yum/)} (install|uninstall|add|remove|purge|sync|lock|update|upgrade)`,
  `${anyPattern(({ commands }) => commands?.formatters)}(?!${ARGS} --(check|diff)\\S*)`,
  `${anyPattern(({ commands }) => commands?.fixers)}${ARGS} --(write|fix|apply)`,
  `${anyPattern(({ commands }) => commands?.snapshotUpdaters)}${ARGS} (-u|--update(-?[sS]napshots?)?|--snapshot-update)`,
  anyPattern(({ commands }) => commands?.edits),
  "(systemctl( --user)? (enable|disable|mask|unmask)|launchctl (load|unload|bootstrap|bootout|enable|disable)|defaults (write|delete)|crontab (?!-l)\\S+)",
  `vouch( --json)? (init|setup|worker|work${ARGS} (artifact-edit|handoff)${ARGS} --file\\S*)`,
);

/** Commands that only read. `EDITS` is tried first, since it has the flags that make some of these write. */
export const READS = oneOf(
  "cat|head|tail|less|more|bat|nl|tac|od|xxd|hexdump|strings|wc|cut|tr|sort|column|fold|rev|paste|join|comm|diff|cmp|jq|yq|tee",
  "zcat|unzip|gunzip|gzip|bzip2|xz",
  "uniq( -\\S+)*( \\S+)?$",
  "[ef]?grep|rg|ag|ack|ls|tree|find|fd|stat|file|du|df|readlink|realpath|basename|dirname|(sha\\d*|md5|ck)sum",
  "cd|pushd|popd|pwd|echo|printf|true|false|:|test|\\[|sleep|date|seq|which|type|whereis|command -[vV]|export|set|unset|exit|read",
  "env|printenv|whoami|id|uname|hostname|ps|pgrep|lsof|nproc|free|uptime",
  "g?sed(?!.*(^|[\\s;/}$\\dgip])[wWe]( |$))",
  "g?awk(?!.*(>|\\bsystem\\b|\\|))",
  `${GIT} (status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|describe|shortlog|cat-file|merge-base|check-ignore|reflog(?! (expire|delete))|stash (list|show)|worktree list|config (--get\\S*|-l|--list))`,
  `${GIT} (branch|tag|remote)${LISTING}$`,
  anyPattern(({ commands }) => commands?.reads),
  "\\S+ (--version|--help|-V)$",
  "systemctl( --user)? (status|is-\\S+|list-\\S+|show|cat)|launchctl (list|print)|crontab -l|defaults read",
);

export const INTERPRETER = new RegExp(`^${anyPattern(({ commands }) => commands?.inlineInterpreters, /g?awk/)}$`);

/** Matches the part of an inline script that writes a file. Most languages have `open` and `print`. */
export const SCRIPT_WRITES = new RegExp(
  anyPattern(
    ({ commands }) => commands?.inlineWrites,
    [/\bopen\s*\([^)]*(,\s*(mode\s*=\s*)?['"]([wax]|r\+|>)|['"]>)/, /\bprintf?\b[^;}]*>>?\s*"/],
  ),
);
