import { expect, test } from "vitest";
import { addressAtEnd, addressesIn } from "../../../src/core/task/addresses.ts";

const KNOWN = ["bob", "bob/agent", "agent-1", "agent-10", "Lena Lead", "Ann Lee", "Ann Roy", "Zoë", "max", "Max"];

test.each([
  ["@Bob, look", ["bob"]],
  ["Is it @bob's, or @Zoë’s?", ["bob", "Zoë"]],
  ['**@bob** _@agent-1_ "@ZOË" [@lena]', ["bob", "agent-1", "Zoë", "Lena Lead"]],
  ["cc:@bob,@agent-10.", ["bob", "agent-10"]],
  ["@bob/agent and @ann lee", ["bob/agent", "Ann Lee"]],
  ["@bob/@Max", ["bob", "Max"]],
  ["ann@bob.dev https://x.dev/@bob \\@bob @types/node @ bob", []],
  ["`@bob` and\n```\n@agent-1\n```\n@max", ["max"]],
])("%j addresses %j", (text, names) => {
  expect(addressesIn(text, KNOWN)).toEqual({ names, unknown: [] });
});

test.each([
  ["@bbo", ["bob"]],
  ["@agent-100", ["agent-10"]],
  ["@Ann", ["Ann Lee", "Ann Roy"]],
  ["@MAX", ["max", "Max"]],
  ["@everyone", []],
])("%s reaches nobody, and may mean %j", (text, guesses) => {
  expect(addressesIn(`${text}!`, KNOWN)).toEqual({ names: [], unknown: [{ typed: text.slice(1), guesses }] });
});

test("a name that is being typed is found from its @ on", () => {
  expect(["Hi @", "Hi **@Ann L", "ann@b", "Hi"].map(addressAtEnd)).toEqual(["", "Ann L", undefined, undefined]);
});
