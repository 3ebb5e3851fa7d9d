import type { DetectedCommand, DetectedCommands, ProjectFolder } from "../interface/detector.ts";
import { scriptsOf } from "./watched-files.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  const manifest = folder.read("composer.json");
  const scripts = scriptsOf(manifest);
  const firstOf = (...names: string[]) => names.find((name) => folder.has(name));

  /** The project's own copy comes first, then an installed one, and then the one that `composer install` will bring. */
  function tool(program: string, from: string | undefined, args = ""): DetectedCommand | undefined {
    if (!from) return undefined;
    const own = `vendor/bin/${program}`;
    const isOwn = folder.has(own) || (manifest.includes(`/${program}"`) && !folder.isInstalled(program));
    return { run: (isOwn ? own : program) + args, from };
  }

  function reach(name: string, seen = [name]): string {
    return (scripts.get(name)?.text ?? "").replace(/@([\w:-]+)/g, (whole, inner) =>
      scripts.has(inner) && !seen.includes(inner) ? reach(inner, [...seen, inner]) : whole,
    );
  }

  function suite(): DetectedCommand | undefined {
    const name = ["test", "tests", "phpunit"].find((script) => scripts.has(script));
    const text = name ? reach(name) : "";
    const isPlain = /^(@php )?(\.\/)?(vendor\/bin\/)?phpunit( --colors\S*)?$/.test(text);
    // A script's tools come from some vendor/ folder, and may not have been installed.
    const hasTools =
      folder.has("vendor") && (text.match(/\S*vendor\/bin\/\S+/g) ?? []).every((path) => folder.has(path));
    if (name && !isPlain && hasTools && folder.isInstalled("composer")) {
      const sorts = [
        ["lint", /phpcs|php-cs-fixer|\bpint\b/],
        ["types", /phpstan|psalm/],
      ] as const;
      const includes = sorts.filter(([, pattern]) => pattern.test(text)).map(([sort]) => sort);
      return { run: `composer ${name}`, from: "composer.json", includes };
    }
    const settings = firstOf("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist");
    if (settings) return tool(manifest.includes('"pestphp/pest"') ? "pest" : "phpunit", settings);
    const tests = ["tests", "test"].find((path) => folder.list(path).some((file) => file.endsWith("Test.php")));
    return tool("phpunit", tests && `${tests}/`, ` ${tests}`);
  }

  return {
    tests: suite(),
    lint: tool("phpcs", firstOf("phpcs.xml", ".phpcs.xml", "phpcs.xml.dist", ".phpcs.xml.dist")),
    types:
      tool("phpstan", firstOf("phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"), " analyse") ??
      tool("psalm", firstOf("psalm.xml", "psalm.xml.dist")),
  };
}
