/** A member's calls on one task's work. Writes name the newest revision, unless they are given another. */
export function workOf(member, task = "T-1") {
  const call = (name, input = {}) => member.call(name, { task, ...input });
  const write = async (name, input, revision) =>
    call(name, { revision: revision ?? (await call("work_show")).revision, ...input });
  return {
    call,
    write,
    show: (revision) => call("work_show", { revision }),
    patch: (values, revision) => write("work_patch", { values }, revision),
    cite: (field, ref, quote) => write("work_cite", { citation: { field, ref, quote } }),
    expect: (field, op, expected, citation) => write("work_expect", { check: { field, op, expected, citation } }),
    edit: (edits, revision) => write("artifact_edit", { edits: [edits].flat() }, revision),
    rules: (...rules) => write("artifact_rules", { rules }),
    value: async (revision) => JSON.parse((await call("artifact_render", { revision })).content),
    check: (fresh) => call("work_check", { fresh }),
    artifactCheck: (fresh) => call("artifact_check", { fresh }),
  };
}

export const set = (path, value) => ({ op: "set", path, value });
export const append = (path, value) => ({ op: "append", path, value });
export const replace = (path, value, more) => ({ op: "replace", path, value, reason: "Because", ...more });
export const remove = (path) => ({ op: "remove", path, reason: "Because" });
export const project = (path, scopePath, more) => ({ op: "project", path, scopePath, reason: "Because", ...more });

/** Each finding as "id status". */
export const findingsOf = ({ feedback }) => feedback.findings.map(({ id, status }) => `${id} ${status}`);
