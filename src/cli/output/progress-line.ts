import truncate from "cli-truncate";
import type { Progress } from "../../checkout/workspace/workspace.ts";
import { formatDuration } from "../../core/input/duration.ts";
import { formatSpend } from "../../core/model-call/spend.ts";
import { print, STDERR } from "../../system/process/stdio.ts";
import { escapeControls } from "../../util/text/escape.ts";
import type { Paint } from "./colours.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_TIME = 80;
const CLEAR_LINE = "\r\x1b[2K";

const frameAt = (elapsed: number) => FRAMES[Math.floor(elapsed / FRAME_TIME) % FRAMES.length] ?? "";

const show = (line: string) => print(STDERR, CLEAR_LINE + truncate(line, (process.stderr.columns || 80) - 1));

/** Draws one line on the terminal: the finished checks, and the running one with its time and latest output. */
export function progressLine(paint: Paint): (progress: Progress) => void {
  const ended = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;
  let latest = "";

  function draw(check: string, elapsed: number): void {
    const frame = paint("cyan", frameAt(elapsed));
    const output = paint("dim", escapeControls(latest.trim().slice(0, 200)).replaceAll("\t", " "));
    show([...ended.values(), `${frame} ${check}`, formatDuration(elapsed), output].join("  "));
  }

  return (progress) => {
    if (progress.type === "output") {
      if (/\S/.test(progress.line)) latest = progress.line;
    } else if (progress.type === "check_began") {
      const began = performance.now();
      latest = "";
      ended.delete(progress.check);
      timer = setInterval(() => draw(progress.check, performance.now() - began), FRAME_TIME);
    } else if (progress.type === "check_ended") {
      clearInterval(timer);
      ended.set(progress.check, `${progress.passed ? paint("green", "✓") : paint("red", "✗")} ${progress.check}`);
      print(STDERR, CLEAR_LINE);
    } else if (progress.type === "worked") print(STDERR, `${escapeControls(progress.message)}\n`);
  };
}

/** Draws one line on the terminal: a sweep's calls, time and cost. */
export function sweepLine(paint: Paint): (progress: Progress) => void {
  const began = performance.now();
  let timer: NodeJS.Timeout | undefined;
  let latest = { calls: "", spent: "" };

  function draw(): void {
    const [elapsed, { calls, spent }] = [performance.now() - began, latest];
    show(
      [`${paint("cyan", frameAt(elapsed))} ${calls} calls`, formatDuration(elapsed), paint("dim", spent)].join("  "),
    );
  }

  return (progress) => {
    if (progress.type === "reviewing") {
      const { done, total, spend } = progress;
      latest = { calls: total === undefined ? `${done}` : `${done} of ${total}`, spent: formatSpend(spend) };
      timer ??= setInterval(draw, FRAME_TIME).unref();
      draw();
    } else {
      clearInterval(timer);
      timer = undefined;
      print(STDERR, CLEAR_LINE);
    }
  };
}

const BAR_WIDTH = 24;

/** Draws one line on the terminal: the progress of an import or export, as a bar once its total is known. */
export function transferLine(paint: Paint): (progress: Progress) => void {
  const began = performance.now();
  let drawn = { at: began, stage: "" };

  // It draws on each event, since a timer would never fire during a synchronous import into SQLite.
  return (progress) => {
    if (progress.type !== "transferring") return void print(STDERR, CLEAR_LINE);
    const [{ stage, unit, done, total }, now] = [progress, performance.now()];
    if (stage === drawn.stage && now - drawn.at < FRAME_TIME) return;
    drawn = { at: now, stage };
    const filled = total ? Math.round((BAR_WIDTH * done) / total) : 0;
    const state = total
      ? `${paint("cyan", "█".repeat(filled))}${paint("dim", "░".repeat(BAR_WIDTH - filled))} ${done} of ${total} ${unit}`
      : `${paint("cyan", frameAt(now - began))} ${stage} ${done} ${unit}`;
    show(`${state}  ${formatDuration(now - began)}`);
  };
}
