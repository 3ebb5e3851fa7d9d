// A check's report for readers other than a terminal.

import type { CheckReport } from "../check.ts";
import { markdownReport } from "./markdown.ts";
import { sarifReport } from "./sarif.ts";

export function formatReport(report: CheckReport, format: "markdown" | "sarif"): string {
  return format === "markdown" ? markdownReport(report) : sarifReport(report);
}
