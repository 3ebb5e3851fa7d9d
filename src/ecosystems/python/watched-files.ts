import type { WatchedFile } from "../interface/watched-files.ts";

/** Python runs this module at start-up, before any test runner. */
export const settings: WatchedFile[] = [{ path: /(^|\/)sitecustomize\.py$/ }];
