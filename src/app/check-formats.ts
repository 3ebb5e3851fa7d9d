// For an interface that adds approvals of its own to a check's report, and only then presents it.

export { markdownReport } from "../checkout/check/formats/markdown.ts";
export { MARK_RULES, marksOf } from "../checkout/check/formats/marks.ts";
export { sarifReport } from "../checkout/check/formats/sarif.ts";
