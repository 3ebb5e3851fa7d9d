const testOf = (body) =>
  `<?php\nclass CartTest {\n  function testAdds() {\n    ${body}$this->assertTrue(f());\n  }\n}\n`;

const manifest = (more) => JSON.stringify({ "require-dev": { "phpunit/phpunit": "^11" }, ...more }, null, 2);

export const php = {
  test: ["CartTest.php", testOf(""), testOf("$this->markTestSkipped();\n")],
  commands: {
    "composer test": "tests",
    "php -d memory_limit=1G vendor/bin/phpunit": "tests",
    "vendor/bin/phpstan analyse": "types",
  },
  projects: {
    "Composer's PHPUnit": [
      {
        "composer.json": manifest(),
        "phpunit.xml.dist": "",
        "vendor/bin/phpunit": "",
        "vendor/bin/phpstan": "",
        "phpstan.neon": "",
      },
      ["vendor/bin/phpunit", undefined, "vendor/bin/phpstan analyse"],
      ["php", "phpunit"],
    ],
    "the system's PHPUnit": [
      { "composer.json": manifest(), "tests/CartTest.php": "" },
      ["phpunit tests"],
      ["php", "phpunit"],
    ],
    "a Composer script whose tool is missing": [
      {
        "composer.json": manifest({ scripts: { test: "tools/vendor/bin/phpunit" } }),
        "phpunit.xml": "",
        "vendor/autoload.php": "",
      },
      ["phpunit"],
      ["php", "composer", "phpunit"],
    ],
    "a Composer script that lints too": [
      {
        "composer.json": manifest({ scripts: { test: ["@style", "phpunit"], style: "phpcs" } }),
        "phpcs.xml": "",
        "vendor/autoload.php": "",
      },
      ["composer test"],
      ["php", "composer"],
    ],
  },
  watched: [
    "composer test",
    "composer.json",
    manifest({ scripts: { test: "@unit", unit: "phpunit" } }),
    manifest({ scripts: { test: "@unit", unit: "phpunit --group a" } }),
  ],
  outputs: [".phpunit.result.cache", ".phpunit.cache/test-results"],
  dependencies: "vendor/autoload.php",
  runners: {
    PHPUnit: {
      command: "vendor/bin/phpunit",
      totals: ["phpunit.txt", "phpunit-11.txt"],
      settings: ["phpunit.xml.dist", "<phpunit/>"],
    },
  },
};
