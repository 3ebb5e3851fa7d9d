import { copyFileSync } from "node:fs";
import { build } from "esbuild";

/** Builds the web board into dist/board/, and returns esbuild's list of inputs. */
export async function buildBoard() {
  const { metafile } = await build({
    entryPoints: { board: "src/web/web.tsx" },
    outdir: "dist/board",
    bundle: true,
    // The graph's layout library is loaded only by the page that draws one.
    splitting: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    minify: true,
    legalComments: "none",
    logLevel: "warning",
    metafile: true,
  });
  for (const file of ["index.html", "icon.svg"]) copyFileSync(`src/web/${file}`, `dist/board/${file}`);
  return metafile;
}
