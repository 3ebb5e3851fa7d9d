import type { CheckReport } from "./check.ts";

export async function formatReport(report: CheckReport, format: "markdown" | "sarif"): Promise<string> {
  return format + report.verdict;
}
