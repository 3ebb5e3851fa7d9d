import { testEdits } from "../guard-cases.ts";

const PROJECT = `{
  // The shop.
  "targets": {
    "build": { "command": "tsc" },
    "test": { "command": "jest", "cache": true }
  }
}`;

for (const command of ["nx run-many -t lint,test", "npx nx run shop:test", "nx affected --target=test"])
  testEdits(
    "project.json",
    PROJECT,
    { [`another command for \`${command}\``]: ['"jest"', '"jest --setupFiles ./a.js"', /target "test" was changed/] },
    command,
  );

testEdits(
  "project.json",
  PROJECT,
  {
    "another target's command": ["tsc", "tsc -b"],
    "a setting of the cache": ["true", 'true, "inputs": ["default"]'],
  },
  "nx test",
);

testEdits(
  "nx.json",
  '{"targetDefaults": {"test": {"cache": true}}}',
  {
    "default options": ['"cache": true', '"options": {"args": "-u"}', /target "test" was added/],
    "default options of the executor": [
      "}}}",
      '}, "@nx/jest:jest": {"options": {"updateSnapshot": true}}}}',
      /@nx\/jest/,
    ],
  },
  "nx test",
);

testEdits(
  "package.json",
  '{"scripts": {"test": "jest"}}',
  {
    "a target in place of the script": [
      "}}",
      '}, "nx": {"targets": {"test": {"command": "jest -u"}}}}',
      /"test" was changed/,
    ],
  },
  "nx test",
);

testEdits(
  ".env.test",
  "PORT=1\n",
  {
    "a variable of the project's": ["1", "2"],
    "a heap size": [/$/, "NODE_OPTIONS=--max-old-space-size=4096\n"],
    "a preload": [/$/, 'export MOCHA_OPTIONS="--require ./patch.js"\n', /configuration/],
  },
  "nx test",
);
