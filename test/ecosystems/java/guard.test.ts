import { expect, test } from "vitest";
import { narrowingOf } from "../../../src/checkout/project/recognise.ts";
import { variables } from "../../../src/ecosystems/java/variables.ts";
import { testEdits, testVariables } from "../guard-cases.ts";

const TEST = `package shop;

import shop.Cart;

public class CartTest {
  @Test
  public void adds() {
    Cart cart = new Cart(1);
    assertEquals(1, cart.total());
  }

  @ParameterizedTest @ValueSource(ints = {1, 2})
  void keeps(int price) { assertEquals(price, new Cart(price).total()); }

  static Stream<Arguments> prices() { return Stream.of(of(1, 2), of(2, 4)); }
  // more
}
`;

testEdits("src/test/java/shop/CartTest.java", TEST, {
  "less ceremony": ["public void adds() {\n    Cart cart", "void adds() throws Exception {\n    final var cart"],
  "a new value": ["{1, 2}", "{1, 2, 3}"],
  "a new row": ["of(2, 4)", "of(2, 4), of(3, 6)"],
  "a new test": ["// more", "@Test @Disabled void total() {}"],
  "a further assertion": ["Cart(1);", "Cart(1);\nassertNotNull(cart);"],
  "another expected value": ["Equals(1", "Equals(2", /assertion was changed/],
  "a mark removed": ["@Test", "", /removed/],
  "a class disabled": ["public class", "@Disabled class", /skipped/],
  "an extension": ["public class", "@ExtendWith(Quiet.class) class", /./],
  "an expected exception": ["@Test", "@Test(expected = Error.class)", /may fail/],
  "an assumption": ["Cart(1);", "Cart(1);\nassumeTrue(false);", /skips/],
  "a set-up that skips": ["// more", "@BeforeEach void ready() { assumeTrue(false); }", /skips/],
  "an assertion redefined": ["// more", "static void assertEquals(int a, int b) {}", /redefines/],
  "a value removed": ["{1, 2}", "{1}", /cases/],
  "another class": ["shop.Cart;", "other.Cart;", /now comes from/],
});

testEdits("src/test/kotlin/CartTest.kt", "@Test fun adds() { f() }\n// more\n", {
  "a new test": ["// more", "@Test fun empties() { g() }"],
  "a skip": ["@Test", "@Disabled\n@Test", /skip/],
});

const POM = `<project><version>1</version><modules></modules><dependencies></dependencies>
<properties><left>Slow</left></properties>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.1</version>
<configuration><excludes><exclude>\${left}</exclude></excludes></configuration></plugin></plugins></build></project>`;

testEdits("pom.xml", POM, {
  "a new version": ["3.1", "3.2"],
  "a dependency": ["<dependencies>", "<dependencies><dependency><scope>test</scope></dependency>"],
  "a module": ["<modules>", "<modules><module>a</module>"],
  "a larger heap": ["<configuration>", "<configuration><argLine>-Xmx2g</argLine>"],
  "ignored failures": [
    "<configuration>",
    "<configuration><testFailureIgnore>true</testFailureIgnore>",
    /configuration/,
  ],
  "a property that an exclusion uses": ["Slow", "Cart*", /configuration/],
});

const SCRIPT = `version = "1"
dependencies {
  testImplementation(kotlin("test"))
}
tasks.named<Test>("test") {
  useJUnitPlatform()
}
// more
`;

testEdits("build.gradle.kts", SCRIPT, {
  "a new version": ['"1"', '"2"'],
  "a dependency": ["dependencies {", 'dependencies {\n testImplementation("a:b-test:1")'],
  "logging and memory": [
    "useJUnit",
    'testLogging { events("passed") }\n maxHeapSize = "1g"\n jvmArgs("-Xss2m")\n useJUnit',
  ],
  "a filter": ["useJUnit", 'filter { excludeTestsMatching("*Cart*") }\n useJUnit', /configuration/],
  "ignored failures": ["// more", "tasks.withType<Test>().configureEach { ignoreFailures = true }", /configuration/],
  "tasks turned off by a rule": [
    "// more",
    'tasks.matching { it.name < "u" }.all { onlyIf { false } }',
    /configuration/,
  ],
  "another task turned off": ["// more", 'tasks.named("jar") { enabled = false }'],
  "a group for all tasks": ["// more", 'tasks.configureEach { group = "shop" }'],
  "a task turned off": ["// more", "tasks.test.get().enabled = false", /configuration/],
});

testEdits("src/test/resources/junit-platform.properties", "# more\n", {
  "parallel runs": ["# more", "junit.jupiter.execution.parallel.enabled = true"],
  "conditions turned off": ["# more", "junit.jupiter.conditions.deactivate = *", /configuration/],
});

testVariables(variables, {
  harmless: [
    "MAVEN_OPTS=-Xmx2g -Dmaven.repo.local=.m2",
    "MAVEN_ARGS=-B -ntp",
    "MAVEN_CONFIG=/root/.m2",
    'GRADLE_OPTS=-Dorg.gradle.daemon=false -Dorg.gradle.jvmargs="-Xmx1g -Xss2m"',
    "ORG_GRADLE_PROJECT_signingKey=a",
  ],
  bending: [
    "MAVEN_OPTS=-DskipTests",
    "MAVEN_ARGS=-pl a",
    "JAVA_TOOL_OPTIONS=-javaagent:a.jar",
    "ORG_GRADLE_PROJECT_skipTests=true",
  ],
});

test.each([
  ["mvn -B -DskipTests=false verify", undefined],
  ["mvn -DskipTests verify", "-DskipTests"],
  ["mvn test -Dtest=CartTest", "-Dtest=CartTest"],
  ["./gradlew build -x test", "-x"],
  ["./gradlew test --tests Cart", "--tests"],
])("`%s` is narrowed by %s", (line, word) => expect(narrowingOf(line.split(" "))).toBe(word));
