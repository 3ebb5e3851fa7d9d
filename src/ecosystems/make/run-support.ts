import type { RunSupport } from "../interface/run-support.ts";

/** Options about jobs and output. The first word may be a run of letters without a dash, as make itself passes it on. */
const HARMLESS_OPTION =
  /^(-?[swkBS]*([jl][\d.]*|O[a-z]*)?|[\d.]+|--|--(jobs|jobserver-\w+|load-average|max-load|output-sync|silent|quiet|(no-)?print-directory|keep-going|always-make|warn-undefined-variables|trace|debug|shuffle)(=.*)?|(V|VERBOSE)=\w*)$/;

export const buildsByTime = true;

export const variables: RunSupport["variables"] = [
  {
    name: /(GNU)?MAKEFLAGS/,
    isHarmless: (value) => value.split(/\s+/).every((word) => HARMLESS_OPTION.test(word)),
  },
  { name: /MAKEFILES/ },
  { name: /MAKE/, isHarmless: (value) => /^(\/\S*bin\/)?g?make( -j ?\d*)?$/.test(value) },
];

export const toolchain: RunSupport["toolchain"] = ({ argv: [program = ""] }) =>
  /^g?make$/.test(program) ? [[program, "--version"]] : [];
