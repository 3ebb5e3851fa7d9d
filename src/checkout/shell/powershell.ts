// Rewrites a PowerShell line as a POSIX one with the same effect on files, so that one set of rules judges both.

/** The POSIX program that stands for each of these cmdlets and aliases. */
const EQUIVALENTS: [program: string, names: string][] = [
  ["rm", "(remove|clear)-(item|content)|ri|del|erase|rd|clc|cli"],
  ["mv", "(move|rename)-item|mi|move|rni|ren"],
  ["cp", "copy-item|cpi|copy|xcopy|robocopy|(expand|compress)-archive"],
  ["touch", "(new|set)-item(property)?|(set|add)-content|export-\\w+|set-acl|ni|si|sc|ac|md|epcsv"],
  ["tee", "out-file|tee-object"],
  ["cd", "(set|push)-location|sl|chdir"],
  ["eval", "invoke-expression|iex"],
  ["env", "start-process|saps|start"],
  ["cat", "(get|select|where|sort|measure|format|test|resolve|compare|group|convert\\w*|split|join|write|out)-\\w+"],
  [
    "cat",
    "foreach(-object)?|where|select|measure|gc|gci|gi|dir|sls|ft|fl|[%?]|if|else(if)?|for|while|do|try|catch|finally",
  ],
];

/** A call of .NET that writes, such as `[IO.File]::WriteAllText`. */
const WRITING_METHOD = /(\]::|\.)(write(all\w+)|append(all\w+|text)|create(text|directory)|delete|(move|copy)(to)?)$/i;

/** A here-string, a comment, a redirection, a separator, or a word with its quoted parts. */
const TOKEN =
  /@'\r?\n[\s\S]*?\n'@|@"\r?\n[\s\S]*?\n"@|<#[\s\S]*?#>|#.*|[\d*]?>>?(?:&\d)?|&&|\|\||[$@]?[({]|[;|&)}\n]|(?:'[^']*'|"(?:`[\s\S]|[^"`])*"|`[\s\S]|[^\s;|&(){}>`])+/g;

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

const textOf = (word: string) =>
  word.replace(
    /'([^']*)'|"((?:`[\s\S]|[^"`])*)"|`([\s\S])/g,
    (_, single, double, escaped) => single ?? double ?? escaped,
  );

function programOf(word: string): string {
  const name = textOf(word)
    .replaceAll("\\", "/")
    .replace(/\.(exe|cmd)$/i, "");
  if (WRITING_METHOD.test(name)) return "touch";
  const known = EQUIVALENTS.find(([, names]) => new RegExp(`^(${names})$`, "i").test(name));
  // Windows has no one folder for installed programs, so any full path counts as one.
  const installed = /^[a-z]:\/.*?([^/]+)$/i.exec(name)?.[1];
  if (installed) return quoted(`/usr/bin/${installed.toLowerCase()}`);
  return known?.[0] ?? quoted(name.includes("/") ? name : name.toLowerCase());
}

export function asPosixLine(line: string): string {
  const commands: string[] = [];
  // What a string or a word expands is listed after the line, since it makes the line no plain command.
  const expansions: string[] = [];
  let words: string[] = [];
  let joint = "";
  function endCommand(next: string): void {
    if (words.length > 0) commands.push(`${commands.length > 0 ? joint : ""} ${words.join(" ")}`);
    if (words.length > 0 || next === ";") joint = next;
    words = [];
  }

  for (const token of line.replace(/`\r?\n/g, " ").match(TOKEN) ?? []) {
    const expanded = token.startsWith("@'") ? "" : token.replace(/'[^']*'|("(?:`[\s\S]|[^"`])*")/g, "$1");
    if (/^<?#/.test(token)) continue;
    if (/^(&&|\|\|?)$/.test(token)) endCommand(token);
    // Before a command, these two only say to run it.
    else if ((token === "&" || token === ".") && words.length === 0) continue;
    else if (/^([$@]?[({]|[;&)}\n])$/.test(token)) {
      if (!/[;\n]/.test(token)) expansions.push(": $_");
      endCommand(";");
    } else if (/^[\d*]?>/.test(token)) words.push(token.replace("*", ""));
    else if (/^\$null$/i.test(token) && words.at(-1)?.endsWith(">")) words.push("/dev/null");
    else {
      if (expanded.includes("$")) expansions.push(": $_");
      const inner = /\$\(([\s\S]*)\)/.exec(expanded)?.[1];
      if (inner) expansions.push(asPosixLine(inner));
      const assigned = words.length === 0 ? /^\$[\w:]+[+-]?=(.*)/s.exec(token)?.[1] : undefined;
      if (assigned !== undefined) words = assigned === "" ? [] : [programOf(assigned)];
      else if (words.length === 1 && /^[+-]?=$/.test(token)) words = [];
      else if (words.length === 0)
        words = /^\$[\w:.]+$/.test(token) && !WRITING_METHOD.test(token) ? [":"] : [programOf(token)];
      else if (/^-outfile$/i.test(token) || (WRITING_METHOD.test(expanded) && token.startsWith("$"))) words = ["touch"];
      else if (words[0] === "eval") words.push(quoted(asPosixLine(textOf(token))));
      else words.push(quoted(textOf(token).replaceAll("\\", "/")));
    }
  }
  endCommand(";");
  return [commands.join(" "), ...new Set(expansions)].filter(Boolean).join("\n");
}
