/** A note that holds one definition. */
export function definitionText(terms = {}, name = "upgrade") {
  const all = { purpose: "Upgrade a dependency", tools: ["tool:Read", "tool:Edit"], acceptance: ["build"], ...terms };
  const lines = Object.entries(all).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return `# How we upgrade\n\n\`\`\`platform task ${name}\n${lines.join("\n")}\n\`\`\`\n`;
}

/** The person proposes and verifies a version. Returns its note. */
export async function define(person, terms, { name, ...placement } = {}) {
  const { id } = await person.call("propose_definition", { body: definitionText(terms, name), ...placement });
  await person.call("verify_definition", { id });
  return id;
}
