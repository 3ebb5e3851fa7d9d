import type { WatchedFile } from "../../interface/watched-files.ts";

export const settings: WatchedFile[] = [{ path: /(^|\/)playwright\.conf(ig)?(\.[\w-]+)+$/ }];
