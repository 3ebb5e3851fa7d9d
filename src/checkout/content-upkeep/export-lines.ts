import { createReadStream, statSync } from "node:fs";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { badExport, type Lines } from "../../core/export/export-format.ts";
import { decoderFor } from "../../core/input/decode.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";

/** Reads the lines however a shell or an editor saved them: with a byte-order mark, with CRLF, or as UTF-16. */
export async function* linesIn(file: string, label = file): Lines {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let rest = "";
  for await (const bytes of chunksIn(file, label)) {
    // An export is ASCII, so any other byte is damage, which its checksum will show.
    decoder ??= decoderFor(bytes, { fatal: false });
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (rest.length > LIMITS.exportLineLength)
      throw badExport(`it has a line of over ${LIMITS.exportLineLength / MIB} MiB.`);
    yield lines.map((line) => line.trimEnd());
  }
  yield [rest.trimEnd()];
}

async function* chunksIn(file: string, label: string): AsyncIterable<Buffer> {
  const unreadable = (why: string, cause?: unknown) =>
    new VouchError("file_unreadable", `${label} ${why}.`, "Save what `vouch export` wrote in a file, and name that.", {
      cause,
    });
  try {
    if (!statSync(file).isFile()) throw unreadable("is not an ordinary file");
    yield* createReadStream(file);
  } catch (error) {
    if (error instanceof VouchError) throw error;
    throw unreadable(
      systemCode(error) === "ENOENT" ? "does not exist" : `cannot be read (${systemCode(error)})`,
      error,
    );
  }
}
