import { once } from "node:events";
import { writeSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { closeWritingEnds, outputPipes, probeForEnd } from "../../src/system/process/pipes.ts";

test("a pipe is read to its end although the system reports nothing, as on macOS", async () => {
  const pipes = outputPipes();
  const [pipe, other] = pipes;
  onTestFinished(() => other.reader.destroy());
  let text = "";
  pipe.reader.on("data", (chunk) => (text += chunk));
  await new Promise(setImmediate);
  pipe.reader._handle.readStop();

  probeForEnd(pipe);
  writeSync(pipe.writingEnd, "last words");
  closeWritingEnds(pipes);
  probeForEnd(pipe);
  probeForEnd(pipe);
  await once(pipe.reader, "close");
  probeForEnd(pipe);
  expect(text).toBe("last words");
});
