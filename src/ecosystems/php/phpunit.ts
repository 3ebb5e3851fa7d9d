import type { WatchedFile } from "../interface/watched-files.ts";

export const settings: WatchedFile[] = [{ path: /(^|\/)phpunit\.xml(\.dist)?$/ }];
