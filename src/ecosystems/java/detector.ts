import type { DetectedCommand, DetectedCommands, ProjectFolder } from "../interface/detector.ts";
import { GRADLE_REPORTS, GRADLE_RETRIES } from "./gradle.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
  /** A wrapper pins the tool's version, and fetches it. */
  const start = (wrapper: string, program: string, args: string, from: string): DetectedCommand =>
    folder.isInstalled(`./${wrapper}`)
      ? { run: `./${wrapper} ${args}`, from, needs: ["java"] }
      : { run: `${program} ${args}`, from };

  function maven(): DetectedCommand {
    // Failsafe's tests run in a later phase than `test`.
    const goal = folder.read("pom.xml").includes("maven-failsafe-plugin") ? "verify" : "test";
    return start("mvnw", "mvn", `-B ${goal}`, "pom.xml");
  }

  function gradle(script: string): DetectedCommand {
    // Hooks need the report, since a run that passes prints no totals. But there each failed attempt would read as a failure.
    const report = GRADLE_RETRIES.test(folder.read(script)) ? {} : { report: `**/${GRADLE_REPORTS}` };
    return { ...start("gradlew", "gradle", "test", script), ...report };
  }

  const script = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"].find((name) =>
    folder.has(name),
  );
  const offers = [...(folder.has("pom.xml") ? [maven()] : []), ...(script ? [gradle(script)] : [])];
  const isUsable = ({ run, needs }: DetectedCommand) => (needs ?? String(run).split(" ", 1)).every(folder.isInstalled);
  return { tests: offers.find(isUsable) ?? offers[0] };
}
