import { readdirSync } from "node:fs";

export const SOURCE = "src/main/java/shop/Cart.java";

export const CART = `package shop;

public class Cart {
  static int total(double a, double b) { return (int) (a + b); }
  static int discount(int price) { return price + 10; }
}
`;

export const FIXED = CART.replace("+ 10", "- 10");

export const fix = (box) => box.write(SOURCE, FIXED);

const sources = (imports, skip) => ({
  [SOURCE]: CART,
  "src/test/java/shop/CartTest.java": `package shop;

${imports}

public class CartTest {
  @Test public void addsItems() { assertEquals(3, Cart.total(1, 2)); }
  @Test public void roundsDown() { assertEquals(1, Cart.total(1, 0.5)); }
  @Test public void takesTheDiscountOff() { assertEquals(90, Cart.discount(100)); }
  @Test ${skip} public void refunds() {}
}
`,
});

const JUNIT_4 = sources("import static org.junit.Assert.*;\nimport org.junit.*;", "@Ignore");
const JUNIT_5 = sources(
  "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;",
  "@Disabled",
);

/** Debian's packages make up this repository, so that Maven needs no network. */
const REPOSITORY = "/usr/share/maven-repo";

function plugin(name) {
  const versions = readdirSync(`${REPOSITORY}/org/apache/maven/plugins/maven-${name}-plugin`);
  const version = versions.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
  return `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
}

/** A short run of the JVM does best without its optimising compiler. */
export const QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

export const maven = (properties = "") => ({
  ...JUNIT_4,
  ".mvn/maven.config": `-o\n-Dmaven.repo.local=${REPOSITORY}\n`,
  "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>${properties}</properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope></dependency>
  </dependencies>
  <build><plugins>${["resources", "compiler", "surefire"].map(plugin).join("")}</plugins></build>
</project>
`,
});

export const GRADLE = {
  ...JUNIT_5,
  "settings.gradle": "rootProject.name = 'shop'\n",
  "gradle.properties": `org.gradle.caching=true\norg.gradle.daemon.idletimeout=60000\norg.gradle.jvmargs=${QUICK_JVM}\n`,
  "build.gradle": `apply plugin: 'java'
dependencies {
  def jars = ['junit-jupiter-api', 'junit-jupiter-engine', 'junit-platform-commons', 'junit-platform-engine', 'junit-platform-launcher', 'opentest4j', 'apiguardian-api']
  testImplementation files(jars.collect { '/usr/share/java/' + it + '.jar' })
}
test { useJUnitPlatform() }
`,
};
