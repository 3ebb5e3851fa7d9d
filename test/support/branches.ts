// A small project with real tests, for the tests of judging a branch.

export const PRICE_TEST = `import assert from "node:assert/strict";
import test from "node:test";
import { price } from "../src/price.js";

test("has a price", () => {
  assert.equal(price, 1);
});

test("is a number", () => {
  assert.equal(typeof price, "number");
});
`;

export const PRICED = {
  "package.json": '{ "type": "module" }\n',
  "vouch.toml": '[checks.tests]\nrun = "node --test"\n',
  "src/price.js": "export const price = 1;\n",
  "test/price.test.js": PRICE_TEST,
};

/** Changes the price, and the test that would notice. */
export const repriced = (price) => ({
  "src/price.js": `export const price = ${price};\n`,
  "test/price.test.js": PRICE_TEST.replace("price, 1", `price, ${price}`),
});

/** Returns the new commit. */
export function commitFiles(box, files) {
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  return box.sh("git add -A && git commit -q --allow-empty -m change && git rev-parse HEAD").trim();
}
