import type { WatchedFile } from "../../interface/watched-files.ts";
import { packageKey } from "./common.ts";

export const settings: WatchedFile[] = [{ path: /(^|\/)ava\.conf(ig)?(\.[\w-]+)+$/ }, packageKey("ava")];
