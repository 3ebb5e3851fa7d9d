import { skipped } from "../skipped.ts";

export const java = {
  test: skipped("CartTest.java", "@Test void adds() {}", "@Disabled"),
  outputs: [".gradle/lock", "target/a.jar"],
  runners: { Maven: { command: "./mvnw test" }, Gradle: { command: "gradle test" } },
};
