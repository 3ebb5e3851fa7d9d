// Finds the bars that a change lowers in a project's settings: least coverage, most warnings, and strict checking.

import type { Caution } from "../../core/verdict/caution.ts";
import type { EditedFile } from "./new-lines.ts";

const SETTINGS =
  /\.(json5?c?|ya?ml|toml|ini|cfg|xml|gradle(\.kts)?|neon|dist|sh|mk)$|(^|\/)(\.[\w.-]+|[mM]akefile|Rakefile|[\w.-]*(config|helper)\.\w+)$/;

const NUMBER = String.raw`["']?\s*[:=>( ]\s*["']?(?<value>\d+(\.\d+)?)`;

const LEAST = new RegExp(
  String.raw`(?<key>[\w-]*(fail[-_]under[\w-]*|min(imum)?[-_]?(\w*coverage|msi|score)\w*|coverage[-_]?(threshold|min)\w*))${NUMBER}`,
  "gi",
);

/** These words name a least coverage only in a file that speaks of one. */
const LEAST_IN_CONTEXT = new RegExp(
  String.raw`\b(?<key>lines|branches|functions|statements|minimum|target)${NUMBER}`,
  "g",
);
const ABOUT_COVERAGE = /coverage|jacoco|\bnyc\b|\bc8\b/i;

const MOST = new RegExp(String.raw`(?<key>max[-_]?(warnings|complexity|errors|issues[\w-]*))${NUMBER}`, "gi");

const STRICT =
  /(?<key>\b(strict\w*|noImplicit\w+|noUnchecked\w+|disallow_\w+|warningsAsErrors))["']?\s*[:=]\s*(?<value>true|false)\b/gi;

interface Setting {
  key: string;
  value: string;
  line: number;
}

function settingsIn(text: string, pattern: RegExp): Setting[] {
  return text.split("\n").flatMap((line, index) => {
    const matches = /^\s*(#|\/\/)/.test(line) || line.length > 2000 ? [] : [...line.matchAll(pattern)];
    return matches.map(({ groups }) => ({ key: groups?.key ?? "", value: groups?.value ?? "", line: index + 1 }));
  });
}

const TYPE_SETTINGS = /(^|\/)([tj]sconfig[^/]*\.json|\.?mypy\.ini|pyproject\.toml|setup\.cfg)$/;

/** A strict flag is often dropped because a wider one, or another file, has taken its place. */
function isStillStrict(key: string, { path, before, after }: EditedFile, all: readonly EditedFile[]): boolean {
  const count = (text: string) =>
    settingsIn(text, STRICT).filter((one) => [key, "strict"].includes(one.key) && /true/i.test(one.value)).length;
  const parentOf = (text: string) => /"extends"\s*:\s*(\[[^\]]*|"[^"]*)/.exec(text)?.[1];
  return (
    !TYPE_SETTINGS.test(path) ||
    count(after) > 0 ||
    ![undefined, parentOf(before)].includes(parentOf(after)) ||
    all.some((file) => TYPE_SETTINGS.test(file.path) && count(file.after) > count(file.before))
  );
}

/** `all` are the files of the change. */
export function loweredThresholds(file: EditedFile, all: readonly EditedFile[]): Caution[] {
  const { path, before, after } = file;
  if (!SETTINGS.test(path) || /lock/.test(path) || after === "") return [];
  const bars: [RegExp, (value: string) => number][] = [
    [LEAST, Number],
    [MOST, (value) => -Number(value)],
    [STRICT, (value) => Number(value.toLowerCase() === "true")],
  ];
  if (ABOUT_COVERAGE.test(path + before)) bars.push([LEAST_IN_CONTEXT, Number]);
  return bars.flatMap(([pattern, heightOf]) => {
    const now = settingsIn(after, pattern);
    return settingsIn(before, pattern).flatMap(({ key, value }): Caution[] => {
      const index = now.findIndex((setting) => setting.key === key);
      const [next] = index === -1 ? [] : now.splice(index, 1);
      if (!next)
        return pattern === STRICT && (heightOf(value) === 0 || isStillStrict(key, file, all))
          ? []
          : [{ kind: "threshold", path, line: null, message: `${key} was ${value}, and is gone` }];
      const isLowered = heightOf(next.value) < heightOf(value);
      return isLowered
        ? [{ kind: "threshold", path, line: next.line, message: `${key} was ${value}, and is ${next.value}` }]
        : [];
    });
  });
}
