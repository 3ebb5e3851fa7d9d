// All that the Action shows: the log, annotations, the job summary and the outputs.

import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "@actions/core";
import { MARK_RULES, markdownReport, marksOf, sarifReport } from "../app/check-formats.ts";
import type { VouchError } from "../core/errors/errors.ts";
import { escapeControls } from "../util/text/escape.ts";
import { openConcerns, type Report } from "./settle.ts";

/** GitHub drops the whole summary of a step that writes more. */
const SUMMARY_BYTES = 1024 * 1024;

const ANNOTATE = { error: core.error, warning: core.warning, note: core.notice };

export type Log = (line: string) => void;

/** The runner takes some lines of a step's output as commands, so text from the change is logged only in here. */
export async function withCommandsOff<T>(use: (log: Log) => T | Promise<T>): Promise<T> {
  const resume = randomUUID();
  core.info(`::stop-commands::${resume}`);
  try {
    return await use((line) => core.info(escapeControls(line)));
  } finally {
    core.info(`::${resume}::`);
  }
}

export async function present(report: Report, folder: string): Promise<void> {
  for (const { level, rule, path, line, text } of marksOf(report))
    ANNOTATE[level](text, { title: MARK_RULES[rule].title, file: path, startLine: line });
  await withCommandsOff((log) => {
    for (const { message } of report.notices) log(message);
    log(`Vouch: ${report.verdict}`);
  });
  await core.summary.addRaw(markdownReport(report, SUMMARY_BYTES)).write({ overwrite: true });

  const save = (name: string, text: string) => {
    writeFileSync(join(folder, name), `${text}\n`);
    return join(folder, name);
  };
  core.setOutput("verdict", report.verdict);
  core.setOutput("open-concerns", openConcerns(report).length);
  core.setOutput("markdown-file", save("vouch.md", markdownReport(report)));
  core.setOutput("sarif-file", save("vouch.sarif", sarifReport(report)));
}

export function showError({ message, hint }: VouchError): void {
  core.error([message, hint].map(escapeControls).join("\n"), { title: "Vouch could not judge the change" });
}
