import { expect, test } from "vitest";
import { saysItCouldNot } from "../../src/core/activity/inability.ts";
import { withAgent, work } from "./scripted-harness.ts";

test.each([
  "This requires access to the billing service, so I made no changes.",
  "That code lives in another repository.",
  "I couldn't find the discount module, so I made no changes. The tests still pass.",
  "This task cannot be done without the API key.",
  "Which of the two discounts do you mean?",
  "I have not finished.",
  "Ich konnte die Datei nicht finden.",
  "Je n’ai pas pu accéder au dépôt.",
  "Не удалось воспроизвести ошибку.",
  "我无法完成这个任务。",
])("%j says that it could not", (message) => {
  expect(saysItCouldNot(message)).toBe(true);
});

test.each(["The discount is right already, so no change is needed.", "The cause is the `cannot parse` branch.", ""])(
  "%j does not",
  (message) => {
    expect(saysItCouldNot(message)).toBe(false);
  },
);

const UNABLE = "echo 'I could not find the discount.'";

test.each([
  ["changed nothing and could not do it is blocked", UNABLE, { outcome: "blocked", attempts: 1 }],
  ["found nothing to change is handed off", "echo 'It is right already.'", { outcome: "done", verdict: "verified" }],
  ["changed something is judged by its checks", `echo '// Cents.' >> src/price.js; ${UNABLE}`, { outcome: "done" }],
])("an attempt that %s", async (_, script, expected) => {
  const box = await withAgent(script);
  const { items } = await work(box, "--no-sandbox");
  expect(items).toMatchObject([expected]);
});
