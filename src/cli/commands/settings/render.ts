import type { Output } from "../../../app/operations.ts";
import type { SettingView } from "../../../ledger/admin/configuration.ts";
import { columns, type Rendering, type Screen } from "../../output/output.ts";

export function renderInit({ written, checks, settings }: Output<"init">): Rendering {
  const preset = Object.entries(settings).map(([key, value]) => `${key} = ${value}`);
  const file = written ? "Wrote vouch.toml" : "Kept vouch.toml as it is";
  if (checks.length === 0)
    return {
      lines: [`${file}. No test, lint or type-check command was found that can run here.`, ...preset],
      next: "declare a check in vouch.toml, or to review only docs, see vouch review --help",
    };
  const rows = checks.map(({ name, run, from }) => [
    `  ${name}`,
    run ?? "(its holder supplies the command)",
    from ? `from ${from}` : "",
  ]);
  return {
    lines: [`${file}, with these checks:`, ...columns(rows), ...preset],
    next: `${written ? "commit it, then " : ""}vouch add "TITLE"`,
  };
}

const valueText = ({ value }: SettingView) => String(value ?? "");

export function renderSettings(reply: Output<"get_config">, { paint }: Screen): Rendering {
  if ("key" in reply) return { lines: [valueText(reply)] };
  const rows = reply.items.map((setting) => [setting.key, valueText(setting), paint("dim", setting.summary)]);
  return { lines: columns(rows), next: "vouch config set KEY VALUE" };
}

export function renderSetting(setting: SettingView): Rendering {
  return { lines: [`${setting.key} = ${valueText(setting)}`] };
}
