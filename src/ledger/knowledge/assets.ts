import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { described, filled, optional, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import { parsePath } from "../../core/input/refs.ts";
import { quoted } from "../../util/text/text.ts";
import { privateField, requireSameReaders, restrictionFields, restrictionOf } from "../access/restriction.ts";
import { addEntry, assetsAt, onlyAsset } from "../entries/entries.ts";
import { indexTexts } from "../entries/indexing.ts";
import { fileContent, saveContent } from "../entries/versions.ts";
import { recordEvent } from "../events/events.ts";
import { spaceOf } from "../membership/membership.ts";
import { viewWritten } from "../posts/entry-view.ts";
import { defineWrite } from "../reports/define-write.ts";
import { reviseEntry } from "./revise.ts";
import { ifVersionField } from "./succession.ts";

const misuse = (message: string, hint: string) => new VouchError("invalid_input", message, hint);

function bytesOf({
  content,
  content_base64,
}: {
  content?: string | undefined;
  content_base64?: string | undefined;
}): Buffer {
  if ((content === undefined) === (content_base64 === undefined))
    throw misuse("Give the content once.", "For example: vouch asset put specs/plan.md --file plan.md");
  if (content?.isWellFormed() === false)
    throw misuse("The content has a broken Unicode character.", "Give its bytes as content_base64.");
  const bytes = content === undefined ? Buffer.from(content_base64 ?? "", "base64") : Buffer.from(content);
  if (content_base64 !== undefined && bytes.toString("base64") !== content_base64)
    throw misuse("content_base64 is not base64.", "Use the standard alphabet, with padding and without line breaks.");
  if (bytes.length > LIMITS.assetBytes)
    throw misuse(
      `An asset can have ${LIMITS.assetBytes / MIB} MiB.`,
      "Keep a larger file in the repository, and name its path.",
    );
  return bytes;
}

export const writeFile = defineWrite({
  summary: "Keep a file in the ledger under a path, or give it a new version",
  fields: () => ({
    path: described(filled(LIMITS.pathLength), "Its path, such as specs/plan.md"),
    content: optional(z.string(), "Its text"),
    content_base64: optional(z.string(), "Its bytes"),
    if_version: ifVersionField(),
    space: spaceField(),
    private: privateField(),
    ...restrictionFields(),
  }),
  async handler(context, input) {
    const path = parsePath(input.path.replace(/^asset:/, ""));
    if (/^\d+$/.test(path))
      throw misuse(`${quoted(path)} would read as an id.`, "Give the asset's path, such as specs/plan.md.");
    const content = fileContent(bytesOf(input));
    const space = await spaceOf(context, input.space);
    // Only the assets that the caller can read are considered, so a hidden one is neither revealed nor overwritten.
    const present = await assetsAt(context, path, [space]);
    const wanted = restrictionOf(context, input);
    const alike = present.filter(({ audience, level }) => audience === wanted.audience && level === wanted.level);
    const existing = onlyAsset(alike.length > 0 ? alike : present);
    if (existing) {
      requireSameReaders(context, input, existing);
      return {
        ...(await viewWritten(context, await reviseEntry(context, existing, content, input.if_version))),
        path,
        bytes: content.size,
      };
    }
    if (input.if_version !== undefined)
      throw new VouchError("conflict", `There is no asset at ${path}.`, "Leave the version out to make one.");

    const asset = await addEntry(context, { type: "asset", kind: "file", space, path, ...wanted });
    await saveContent(context, asset, content);
    await indexTexts(context, asset, [path, content.body]);
    await recordEvent(context, asset, { type: "wrote", ref: asset.ref });
    return { ...(await viewWritten(context, asset)), path, bytes: content.size };
  },
});
