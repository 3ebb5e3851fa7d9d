const testOf = (mark) => `class CartTest {\n  ${mark}@Test void adds() {}\n}\n`;

export const java = {
  test: ["CartTest.java", testOf(""), testOf("@Disabled\n")],
  watched: ["mvn test", "src/test/resources/META-INF/services/org.testng.ITestNGListener", "shop.Log", "shop.Quiet"],
  commands: {
    "mvn -B verify": "tests",
    "./mvnw -q clean test": "tests",
    "./gradlew check": "tests",
    "mvn checkstyle:check": "lint",
  },
  projects: {
    Maven: [{ "pom.xml": "" }, ["mvn -B test"], ["mvn"]],
    "Maven with Failsafe": [{ "pom.xml": "maven-failsafe-plugin" }, ["mvn -B verify"], ["mvn"]],
    "both build tools, of which Gradle is installed": [
      { "pom.xml": "", "build.gradle.kts": "" },
      ["gradle test"],
      ["gradle"],
    ],
  },
  outputs: [".gradle/lock", "target/a.jar", "build/classes/A.class"],
  runners: {
    Maven: {
      command: "./mvnw test",
      totals: ["maven.txt"],
      settings: ["pom.xml", "<project><properties><skipTests>true</skipTests></properties></project>"],
    },
    Gradle: { command: "gradle test", totals: ["gradle.txt"], settings: ["build.gradle", "test { enabled = false }"] },
  },
};
