// A handoff's change on its task's page: the diff, what was found on its lines, and remarks.

export {};
