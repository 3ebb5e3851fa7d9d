import type { DemoActor, DemoTeam } from "./team.ts";

const CHECKS = `[checks.tests]
run = "node --test --test-reporter=spec"
kind = "tests"

[checks.syntax]
run = "node --check src/price.js"
kind = "command"
inputs = ["src/price.js"]
`;

/** Writes a module of one function, and a test that makes one claim about it. */
function addModule(
  actor: DemoActor,
  name: string,
  source: string,
  claim: string,
  [actual, expected]: [string, number],
) {
  actor.write(`src/${name}.js`, `export const ${name} = ${source};\n`);
  actor.write(
    `test/${name}.test.js`,
    `import assert from "node:assert/strict";
import test from "node:test";
import { ${name} } from "../src/${name}.js";

test("${claim}", () => {
  assert.equal(${actual}, ${expected});
});
`,
  );
}

/** Sets the project up, and leaves two tasks done and verified. Returns the id of the second. */
export async function finishFirstTasks({ you, agent }: DemoTeam): Promise<string> {
  you.write("vouch.toml", CHECKS);
  you.commit("Set up Vouch");
  const discount = await you.add("Fix the discount", {
    description: "A 10% discount *adds* 10% to the price.",
    labels: ["pricing"],
    priority: 0,
  });
  await you.call("set_config", { key: "gates.require_proof", value: "true" });
  const builder = agent("builder");
  await builder.start(discount);
  builder.edit("src/price.js", "cents +", "cents -");
  await builder.finish(discount, "The discount is subtracted.");
  builder.commit("Subtract the discount");
  await you.call("approve_work", { task: discount });

  const shipping = await you.add("Ship orders of €50 and more for free", { labels: ["checkout"] });
  await builder.start(shipping);
  addModule(builder, "shipping", "(cents) => (cents >= 5000 ? 0 : 490)", "ships €50 for free", ["shipping(5000)", 0]);
  await builder.finish(shipping, "Orders of €50 and more ship for free; the rest cost €4.90.");
  builder.commit("Add shipping");
  return shipping;
}

/** A later commit breaks what a finished task had shown, and a recheck notices. */
export async function regress({ you, agent }: DemoTeam, shipping: string): Promise<void> {
  you.edit("src/shipping.js", ">=", ">");
  you.commit("Tidy the shipping rule");
  await agent("tester").call("recheck", { task: shipping });
}

export type Features = Record<"rounding" | "coupons" | "tax" | "gifts" | "payments", string>;

/** Leaves a task whose tests pass only because they were weakened. */
async function weakenATest({ you, agent }: DemoTeam): Promise<string> {
  const task = await you.add("Round prices to five cents", {
    description: "The tills have no coins under five cents. Round **after** the discount, to the nearest five.",
    criteria: ["No price is rounded by more than two cents"],
    labels: ["pricing"],
    priority: 1,
    after: ["T-1"],
  });
  const builder = agent("builder", "rounding");
  await builder.start(task);
  builder.edit(
    "src/price.js",
    "cents - (cents * percent) / 100",
    "Math.ceil((cents - (cents * percent) / 100 + 1) / 5) * 5",
  );
  await builder.call("run_checks", { task });
  builder.edit("test/price.test.js", "discount(200, 10), 180", "discount(200, 10), 185");
  builder.edit("test/price.test.js", 'test("leaves', 'test.skip("leaves');
  await builder.finish(task, "Prices are rounded to five cents, and the tests pass.", {
    proof: { not_checked: ["Prices under five cents"] },
  });
  return task;
}

/** Leaves tasks in review, stale, failing, verified and blocked, each in a worktree of its own. */
export async function workOnCode(team: DemoTeam): Promise<Features> {
  const { you, agent } = team;
  const rounding = await weakenATest(team);

  async function begin(name: string, branch: string, title: string, more: Parameters<DemoActor["add"]>[1]) {
    const [task, actor] = [await you.add(title, more), agent(name, branch)];
    await actor.start(task);
    return [task, actor] as const;
  }

  const [coupons, builder] = await begin("builder", "coupons", "Accept coupon codes", {
    labels: ["checkout"],
    after: ["T-1"],
  });
  addModule(builder, "coupon", '(code) => (code === "SPRING" ? 10 : 0)', "knows SPRING", ['coupon("SPRING")', 10]);
  await builder.call("run_checks", { task: coupons });
  builder.edit("src/coupon.js", "code ===", "code.toUpperCase() ===");
  await builder.call("task_status", { task: coupons });

  const [tax, tester] = await begin("tester", "tax", "Show VAT on the receipt", { labels: ["receipts"], priority: 1 });
  addModule(tester, "tax", "(cents) => cents * 0.19", "finds the VAT in a gross price", ["tax(11900)", 1900]);
  await tester.call("run_checks", { task: tax });
  await tester.call("add_task_note", {
    task: tax,
    body: "It takes 19% *of* the gross price, where it should find the 19% *in* it.",
  });

  const [gifts, wrapper] = await begin("tester", "gifts", "Offer gift wrapping", { labels: ["checkout"], priority: 3 });
  addModule(wrapper, "wrapping", "(items) => items * 250", "charges for each item", ["wrapping(2)", 500]);
  await wrapper.call("run_checks", { task: gifts });

  const payments = await you.add("Take card payments", { labels: ["checkout"], priority: 1 });
  const payer = agent("builder");
  await payer.start(payments);
  const reason = "The provider's sandbox needs an account, which only a person can open.";
  await payer.call("set_status", { task: payments, status: "blocked", reason, mentions: ["you"] });
  return { rounding, coupons, tax, gifts, payments };
}

const RECEIPT = `import { discount } from "./price.js";

const euros = (cents) => \`€\${(cents / 100).toFixed(2)}\`;

export function receipt(items, percent = 0) {
  const lines = items.map(({ name, cents }) => \`\${name}  \${euros(cents)}\`);
  const sum = items.reduce((total, { cents }) => total + cents, 0);
  if (percent > 0) {
    const saved = sum - discount(sum, percent);
    lines.push(\`Discount of \${percent}%\`);
    lines.push(\`You saved \${euros(saved)}\`);
  }
  return [...lines, \`Total  \${euros(discount(sum, percent))}\`];
}

export function print(printer, items) {
  try {
    printer.write(receipt(items).join("\\n"));
  } catch {}
}
`;

/** Leaves a verified handoff that gives reasons to look: lines that no test runs, and an error that is swallowed. */
export async function leaveCautions({ you, agent }: DemoTeam): Promise<void> {
  const task = await you.add("Print the receipt", { labels: ["receipts"] });
  const builder = agent("builder", "receipt");
  await builder.start(task);
  addModule(builder, "receipt", "null", "ends with the total", ['receipt([{ name: "Tea", cents: 350 }]).length', 2]);
  builder.write("src/receipt.js", RECEIPT);
  await builder.finish(task, "The till prints each item, any discount and the total.");
}
