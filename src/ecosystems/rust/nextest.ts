import type { WatchedFile } from "../interface/watched-files.ts";

export const settings: WatchedFile[] = [{ path: /(^|\/)nextest\.toml$/ }];
