// A report as SARIF 2.1.0, with what GitHub's code scanning needs beyond the schema.

import type { Log, ReportingDescriptor, Result } from "sarif";
import { jsonLine, sarifMessage } from "../../../util/text/escape.ts";
import { unique } from "../../../util/text/text.ts";
import type { CheckReport } from "../check.ts";
import { MARK_RULES, type Mark, type MarkRule, marksOf } from "./marks.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

export function sarifReport(report: CheckReport): string {
  const { verdict, base, head, requirements } = report;
  const marks = marksOf(report);
  const rules = unique(marks.map(({ rule }) => rule));
  const remarks = [
    ...requirements.filter(({ state }) => state === "missing").map(({ name, reason }) => `${name}: ${reason}`),
    ...report.notices.map(({ message }) => message),
  ];
  const log: Log = {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Vouch", rules: rules.map(descriptorOf) } },
        invocations: [
          {
            executionSuccessful: true,
            toolExecutionNotifications: remarks.map((text) => ({ level: "note", message: sarifMessage(text) })),
          },
        ],
        results: marks.map((mark) => resultOf(mark, rules.indexOf(mark.rule))),
        properties: { verdict, base, head },
      },
    ],
  };
  return jsonLine(log).trimEnd();
}

const uriOf = (path: string) => path.toWellFormed().split("/").map(encodeURIComponent).join("/");

function descriptorOf(id: MarkRule): ReportingDescriptor {
  const { title, help } = MARK_RULES[id];
  return { id, shortDescription: { text: title }, fullDescription: { text: help }, help: { text: help } };
}

function resultOf({ rule, level, id, path, line, text, approvedBy }: Mark, ruleIndex: number): Result {
  const physicalLocation = {
    artifactLocation: { uri: uriOf(path), uriBaseId: "%SRCROOT%" },
    region: { startLine: line, endLine: line },
  };
  return {
    ruleId: rule,
    ruleIndex,
    level,
    message: sarifMessage(text),
    locations: [{ physicalLocation }],
    // GitHub reads no fingerprint of another name.
    partialFingerprints: { primaryLocationLineHash: id },
    suppressions:
      approvedBy === null ? [] : [{ kind: "external", status: "accepted", justification: `Approved by ${approvedBy}` }],
  };
}
