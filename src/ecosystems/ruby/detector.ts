import type { DetectedCommand, DetectedCommands, ProjectFolder } from "../interface/detector.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  const manifests = folder.read("Gemfile", ...folder.list(".").filter((name) => name.endsWith(".gemspec")));
  const uses = (gem: string) => new RegExp(`^[^#]*["']${gem}["']`, "m").test(manifests);
  // Until `bundle install` has written its lock, the gems that are installed do the job.
  const isBundled = folder.has("Gemfile") && folder.has("Gemfile.lock") && folder.isInstalled("bundle");
  const launcher = isBundled ? "bundle exec " : "";
  const tool = (command: string, from: string): DetectedCommand =>
    folder.has("Gemfile") && !isBundled && !folder.isInstalled(command.split(" ")[0] ?? "")
      ? { run: `bundle exec ${command}`, from, needs: command.split(" ", 1) }
      : { run: launcher + command, from };

  function suite(): DetectedCommand | undefined {
    const rakefile = folder.read("Rakefile", "rakefile", "Rakefile.rb").replace(/^\s*#.*/gm, "");
    const specs = folder.read("spec/spec_helper.rb");
    const hasSpecs = folder.list("spec").some((name) => /_spec\.rb$|^spec_helper\.rb$/.test(name));
    if (folder.has(".rspec") || (hasSpecs && !/minitest/i.test(specs + rakefile)) || uses("rspec(-rails)?"))
      return tool("rspec", folder.has(".rspec") ? ".rspec" : "spec/");
    if (folder.has("bin/rails") && folder.has("test"))
      return { run: "bin/rails test", from: "bin/rails", needs: ["ruby"], outputs: ["log", "tmp"] };

    const named = [...rakefile.matchAll(/TestTask\.(?:new|create)\b[ (]*(?:[:"']([\w:]+))?/g)].map(
      ([, name]) => name ?? "test",
    );
    const task =
      /^\s*task[ (]+[:"']?test\b(?!:\w)|^Hoe\.spec\b/m.test(rakefile) || named.includes("test") ? "test" : named[0];
    if (task && (launcher === "" || uses("rake") || folder.read("Gemfile.lock").includes(" rake (")))
      return tool(`rake ${task}`, "the Rakefile");
    if (task) return { run: `rake ${task}`, from: "the Rakefile" };

    if (!folder.list("test").some((name) => /^test_.*\.rb$|_test\.rb$/.test(name))) return undefined;
    const loader = 'Dir["test/**/{test_*,*_test}.rb"].sort.each { |file| require "./" + file }';
    return { run: [...launcher.split(" ").filter(Boolean), "ruby", "-Ilib", "-Itest", "-e", loader], from: "test/" };
  }

  const isUsable = (gem: string) => uses(`${gem}(-[\\w-]+)?`) || (!launcher && folder.isInstalled(gem));
  return {
    tests: suite(),
    lint:
      folder.has(".standard.yml") || uses("standard")
        ? tool("standardrb", "Standard's settings")
        : folder.has(".rubocop.yml") && isUsable("rubocop") && tool("rubocop", ".rubocop.yml"),
    types: folder.has("sorbet/config")
      ? tool("srb tc", "sorbet/config")
      : folder.has("Steepfile") && tool("steep check", "the Steepfile"),
  };
}
