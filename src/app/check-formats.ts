// For an interface that adds approvals of its own to a check's report, and only then presents it.

export { markdownReport } from "../checkout/check/format-markdown.ts";
export { MARK_RULES, marksOf } from "../checkout/check/format-marks.ts";
export { sarifReport } from "../checkout/check/format-sarif.ts";
