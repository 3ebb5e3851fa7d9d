import { delimiter, join } from "node:path";
import { PROJECT_ROOT } from "../../support/sandbox.ts";
import { startedProject } from "../whole-task.ts";
import { PACKAGES } from "./toolchain.ts";

export const WRONG = "exports.discount = (cents, percent) => cents + (cents * percent) / 100;\n";
export const RIGHT = WRONG.replace("+", "-");

export const FOUR_TESTS = `const assert = require("node:assert");
const { discount } = require("../price.js");
describe("prices", () => {
  it("keeps zero", () => assert.equal(discount(0, 10), 0));
  it("keeps the price", () => assert.equal(discount(5, 0), 5));
  it("takes the discount off", () => assert.equal(discount(200, 10), 180));
  it.skip("refunds", () => {});
});
`;

export const NODE_TEST = 'const { describe, it } = require("node:test");\n';

/** A started project whose test script is `script`, with every runner on its PATH. */
export async function project(script, files = {}, { env = {}, prepare, manifest } = {}) {
  const box = await startedProject(
    {
      ".gitignore": "node_modules\n.nx\n.turbo\nout\n",
      "package.json": JSON.stringify({ name: "shop", scripts: { test: script }, ...manifest }),
      "price.js": RIGHT,
      "test/price.test.js": (script.includes("node ") ? NODE_TEST : "") + FOUR_TESTS,
      ...files,
    },
    { env, prepare },
  );
  const programs = [PACKAGES, join(PROJECT_ROOT, "node_modules")].map((folder) => join(folder, ".bin"));
  return box.with({ PATH: [box.env.PATH, ...programs].join(delimiter) });
}
