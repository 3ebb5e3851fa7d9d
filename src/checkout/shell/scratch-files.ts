import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { type Checkout, worktreeAt } from "../repository/repository.ts";

/** On macOS these folders are links, and a shell may use either the link or its target. */
const temporaryFolders = () =>
  ["/tmp", tmpdir()].flatMap((folder) => [folder, unlessDiskFails(() => realpathSync.native(folder)) ?? folder]);

/** Whether this absolute path is a temporary file outside the project. */
export const isScratch = (project: Checkout, path: string): boolean =>
  temporaryFolders().some((folder) => pathWithin(folder, path)) && !worktreeAt(project, path);
