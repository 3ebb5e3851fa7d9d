import type { Environment } from "../../system/environment/environment.ts";
import { processStdio } from "../../system/process/stdio.ts";

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Colour = keyof typeof COLOURS;
export type Paint = (colour: Colour, text: string) => string;

export function painterFor(fd: number, env: Environment, stdio = processStdio): Paint {
  const coloured = !env.NO_COLOR && env.TERM !== "dumb" && stdio.isTerminal(fd);
  return (colour, text) => (coloured && text !== "" ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text);
}
