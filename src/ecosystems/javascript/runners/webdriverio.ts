import type { WatchedFile } from "../../interface/watched-files.ts";

export const settings: WatchedFile[] = [{ path: /(^|\/)wdio\.conf(ig)?(\.[\w-]+)+$/ }];
