import { expect, test } from "vitest";
import { headingsOf } from "../../src/util/markdown/markdown.ts";

test("headings are found with their lines, and nothing in code, a comment or a quotation is one", () => {
  const lines = [
    "````md",
    "```",
    "# Title",
    "```",
    "````",
    "[a]: /b",
    "[a]: /c",
    "",
    "# Title",
    "<!--",
    "## Hidden",
    "-->",
    "> ## Quoted",
    "",
    "Underlined",
    "---",
    "### Closed ###",
  ];
  expect(headingsOf(lines.join("\n"))).toEqual([
    { depth: 1, text: "Title", line: 8 },
    { depth: 2, text: "Underlined", line: 14 },
    { depth: 3, text: "Closed", line: 16 },
  ]);
});
