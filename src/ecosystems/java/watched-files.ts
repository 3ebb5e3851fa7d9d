// The files by which JUnit and TestNG load extensions and choose tests, under any build tool.

import { type Extract, linesLike, plainLines, type WatchedFile } from "../interface/watched-files.ts";

/** These set names, order, threads, time limits and what is printed or cleaned up. */
const COSMETIC =
  /^junit\.(jupiter\.(displayname|params\.displayname|test(method|class)\.order|execution\.(order|parallel|timeout)|tempdir\.cleanup)|platform\.(output|reporting|stacktrace))\b/;

const deciding: Extract = (text) =>
  plainLines(text)
    .filter((line) => !line.startsWith("!") && !COSMETIC.test(line))
    .sort()
    .join() || undefined;

export const settings: WatchedFile[] = [
  { path: /(^|\/)junit-platform\.properties$/, extract: deciding },
  { path: /(^|\/)META-INF\/services\/org\.(junit|testng|spockframework)\.[\w.$]+$/, extract: linesLike(/./) },
];
