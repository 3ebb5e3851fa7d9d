// Starting a JVM only to see that it is there would slow every run of the tests.
export const PROBES = {
  maven: ["sh", "-c", "command -v mvn && test -d /usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin"],
  gradle: ["sh", "-c", "command -v gradle && test -f /usr/share/java/junit4.jar"],
};
