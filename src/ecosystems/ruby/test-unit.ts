import type { LineRule } from "../interface/line-rules.ts";

export const lines: LineRule[] = [
  [
    /^(\d{1,9}) tests, \d+ assertions, (\d{1,9}) failures, (\d{1,9}) errors, (\d{1,9}) pendings, (\d{1,9}) omissions, \d+ notifications$/,
    ([, all, failures, errors, pendings, omissions], tally, runner) => {
      const [failed, skipped] = [Number(failures) + Number(errors), Number(pendings) + Number(omissions)];
      tally.count(runner, { passed: Number(all) - failed - skipped, failed, skipped });
    },
  ],
  [
    /^(?:Failure|Error): (test.+?)\(([A-Z][\w:]*)\)(?::|$)/,
    ([, name, owner], tally) => tally.name(`${owner}#${name}`, "failed"),
  ],
];
