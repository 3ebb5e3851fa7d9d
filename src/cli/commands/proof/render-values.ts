// Prints the values of a task's work, each with its rules and quotations.

import type { CitedValue } from "../../../ledger/work/document/cited-values.ts";
import type { QuotationView } from "../../../ledger/work/document/quotations.ts";
import { joined } from "../../../util/text/text.ts";
import { type Screen, shorten } from "../../output/output.ts";

export function quotationText(
  { ref, status, quote, stillStands, asCited }: Omit<QuotationView, "status"> & { status: string },
  screen: Screen,
): string {
  const fate = stillStands ? "; the quotation still stands, so it can be renewed" : "; the quotation is gone";
  const state = status === "unavailable" && asCited !== undefined ? "not in this checkout" : status;
  const text = quote ?? asCited;
  return joined(
    [
      ref,
      status !== "current" && screen.paint("yellow", `(${state}${stillStands === undefined ? "" : fate})`),
      asCited !== undefined && "cited as",
      text !== undefined && `"${shorten(text.replace(/\s+/g, " "), 160, screen)}"`,
    ],
    " ",
  );
}

export const valueLines = (values: readonly CitedValue[], screen: Screen): string[] =>
  values.flatMap(({ name, value, rules, sources }) => [
    joined([
      `  ${name || "/"} = ${shorten(JSON.stringify(value) ?? "absent", 100, screen)}`,
      screen.paint("dim", rules.length > 0 ? `(rule: ${shorten(rules.join("; "), 200, screen)})` : "(no rule)"),
    ]),
    ...sources.map((source) => `    ${quotationText(source, screen)}`),
  ]);
