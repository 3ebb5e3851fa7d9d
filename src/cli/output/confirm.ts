import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { CallControls } from "../../checkout/workspace/workspace.ts";
import { print, STDERR } from "../../system/process/stdio.ts";
import { escapeControls } from "../../util/text/escape.ts";
import type { Colour, Paint } from "./colours.ts";

const DIFF_COLOURS: Record<string, Colour> = { "+": "green", "-": "red", "@": "cyan" };

/**
 * Discards what was typed before a proposal was shown, since it is no answer. Raw mode also flushes an unfinished line.
 */
async function discardTypedAhead(): Promise<void> {
  process.stdin.setRawMode(true).resume();
  await sleep(100);
  process.stdin.pause().setRawMode(false);
}

/** Prints the question, and is true only on an explicit yes. */
export async function isAnsweredYes(question: string, signal?: AbortSignal): Promise<boolean> {
  await discardTypedAhead();
  if (process.stdin.readableEnded) return false;
  print(STDERR, `${question} [y/N] `);
  const terminal = createInterface({ input: process.stdin, terminal: false, signal });
  // The interface closes at the end of the input, and on an interrupt.
  const answer = await new Promise<string>((answered) =>
    terminal.once("line", answered).once("close", () => answered("")),
  );
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Shows a proposal in full, and asks for its approval. */
export function confirming(paint: Paint, signal: AbortSignal | undefined): NonNullable<CallControls["confirm"]> {
  return ({ what, file, shown }) => {
    const lines = shown
      .trimEnd()
      .split("\n")
      .map((line) => {
        const colour = file.endsWith(".json") && DIFF_COLOURS[line[0] ?? ""];
        return colour ? paint(colour, escapeControls(line)) : escapeControls(line);
      });
    return isAnsweredYes(
      `${lines.join("\n")}\n\n${escapeControls(what)}\n${paint("dim", escapeControls(file))}\n${paint("bold", "Approve?")}`,
      signal,
    );
  };
}
