export function joined(parts: (string | false | null | undefined)[], separator = "  "): string {
  return parts.filter(Boolean).join(separator);
}
