// A scratch copy or a worktree tests its own source, although the project is installed as editable from the checkout.

import { describe, expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.ts";
import { needing } from "../whole-task.ts";

const FILES = {
  ".gitignore": ".venv\n__pycache__\n",
  "vouch.toml": '[checks.tests]\nrun = ".venv/bin/python -m unittest"\nkind = "tests"\n',
  "packages/shop/price.py": "PRICE = 1\n",
  "test_price.py": `import unittest, installed, price
class Prices(unittest.TestCase):
    def test_price(self): self.assertEqual(price.PRICE, 1)
`,
};

/** Has the shape of the one that setuptools writes. */
const finder = (path) => `import sys, importlib.util
MAPPING = {"price": ${JSON.stringify(path)}}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + ".py") if name in MAPPING else None
sys.meta_path.append(Finder)
`;

describe("an editable install", needing("pytest"), () => {
  test.each([
    ["by a path", (folder) => ({ "shop.pth": `${folder}\n` })],
    [
      "by a finder",
      (folder) => ({
        "shop.pth": "import __editable___shop_finder\n",
        "__editable___shop_finder.py": finder(`${folder}/price`),
      }),
    ],
  ])("%s leads to the source of the branch or the worktree", async (_, install) => {
    const box = sandbox(FILES);
    box.sh("git checkout -qb broken && echo 'PRICE = 22' > packages/shop/price.py && git commit -qam break");
    box.sh("git checkout -q main && python3 -m venv --without-pip .venv");
    const site = box.sh("echo .venv/lib/*/site-packages").trim();
    for (const [name, text] of Object.entries({ ...install(box.path("packages/shop")), "installed.py": "" }))
      box.write(`${site}/${name}`, text);
    expect((await box.json("check", "broken")).verdict).toBe("failing");
    box.sh("git checkout -q broken");
    expect((await box.json("check", "main")).verdict).toBe("verified");

    // Worktrees that share the environment each test their own source, also one that lies inside the checkout.
    for (const path of ["../beside", ".vouch/worktrees/inside"]) {
      box.sh(`git worktree add -q --detach ${path} main && ln -s ${box.path(".venv")} ${path}/.venv`);
      const worktree = box.at(path);
      expect((await worktree.json("run")).passed).toBe(true);
      expect((await worktree.json("check", "HEAD", "--base", "main")).verdict).toBe("verified");
      box.sh("git checkout -q main");
      worktree.write("packages/shop/price.py", "PRICE = 333\n");
      expect((await worktree.json("run")).passed).toBe(false);
      box.sh("git checkout -q broken");
    }
  });
});
