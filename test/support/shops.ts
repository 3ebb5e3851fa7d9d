// One small project in each language. Each has a bug, `+` where the discount needs `-`, and a test that shows it.

export const JAVASCRIPT = {
  ".gitignore": "node_modules\ntmp/\n",
  "package.json": '{ "name": "shop", "version": "1.0.0", "type": "module", "scripts": { "test": "vitest run" } }\n',
  "src/price.js": `export const total = (items) => items.reduce((sum, cents) => sum + cents, 0);
export const discount = (cents, percent) => cents + cents * percent / 100;
`,
  "test/price.test.js": `import { describe, expect, test } from "vitest";
import { discount, total } from "../src/price.js";

describe("price", () => {
  test.each([[[1, 2], 3]])("sums %j", (items, sum) => {
    expect(total(items)).toBe(sum);
  });

  test("takes the discount off", () => {
    expect(discount(200, 10)).toBe(180);
  });
});
`,
  "test/total.test.js": 'import { test } from "vitest";\n\ntest("adds items", () => {});\n',
  "test/helper.js": "export const cents = (euros) => euros * 100;\n",
  "test/fixtures/cart.json": "[1, 2]\n",
  "test/__snapshots__/a.snap": "exports[`a 1`] = `1`;\n",
};

export const NODE = {
  ".gitignore": "tmp/\n",
  "package.json": '{ "name": "shop", "version": "1.0.0", "type": "module", "scripts": { "test": "node --test" } }\n',
  "vouch.toml": '[checks.tests]\nrun = "node --test"\n',
  "src/price.js": JAVASCRIPT["src/price.js"],
  "test/price.test.js": `import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import test from "node:test";
import { discount, total } from "../src/price.js";

test("adds items", () => {
  assert.equal(total([100, 250]), 350);
});

test("is reachable", () => {
  assert.equal(existsSync("tmp/outage"), false);
});

test("takes the discount off", () => {
  assert.equal(discount(200, 10), 180);
});
`,
};

export const PYTHON = {
  "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0.0"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
  "price.py": `def total(items):
    return sum(items)


def discount(cents, percent):
    return cents + cents * percent / 100
`,
  "tests/test_price.py": `import pytest

from price import discount, total


@pytest.mark.parametrize("items, expected", [([1, 2], 3)])
def test_adds_items(items, expected):
    assert total(items) == expected


def test_discount():
    assert discount(200, 10) == 180
`,
};

export const RUST = {
  ".gitignore": "target/\nCargo.lock\n",
  "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
  "src/lib.rs": `/// \`\`\`
/// assert_eq!(shop::total(&[]), 0);
/// \`\`\`
pub fn total(items: &[i64]) -> i64 {
    items.iter().sum()
}

pub fn discount(cents: i64, percent: i64) -> i64 {
    cents + cents * percent / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_items() {
        assert_eq!(total(&[1, 2]), 3);
    }

    #[test]
    fn takes_the_discount_off() {
        assert_eq!(discount(200, 10), 180);
    }
}
`,
};

export const GO = {
  "go.mod": "module shop\n\ngo 1.19\n",
  "price.go": `package shop

func Total(items []int) (sum int) {
	for _, cents := range items {
		sum += cents
	}
	return sum
}

func Discount(cents, percent int) int {
	return cents + cents*percent/100
}
`,
  "price_test.go": `package shop

import "testing"

func TestTotal(t *testing.T) {
	cases := []struct {
		items []int
		want  int
	}{
		{[]int{1, 2}, 3},
	}
	for _, c := range cases {
		if got := Total(c.items); got != c.want {
			t.Fatal(got)
		}
	}
}

func TestDiscount(t *testing.T) {
	if got := Discount(200, 10); got != 180 {
		t.Errorf("got %d", got)
	}
}
`,
};
