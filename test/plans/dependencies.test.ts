import { expect, test } from "vitest";
import { itemsOf } from "./outline.ts";

const PHASES = `## Phase 1: Setup
- [ ] T001 One
## Phase 2: User Story 1 - Paying
- [ ] T002 Two
## Phase 3: User Story 2 - Refunds
- [ ] T003 Three
## Phase 4: Polish
- [ ] T004 Four
`;

/** Each link as "WAITING<AWAITED", with phases as P1 to P4. */
function links(plan) {
  const items = itemsOf(plan);
  const nameAt = (position) => items[position].id.replace("Phase ", "P");
  return items.flatMap(({ stated }, own) => stated.map((other) => `${nameAt(own)}<${nameAt(other)}`)).join(" ");
}

test.each([
  ["T001 must precede T002 and T003", "T002<T001 T003<T001"],
  ["After T001: T002, T003 (one file)", "T002<T001 T003<T001"],
  ["Polish: Depends on all story phases", "P4<P2 P4<P3"],
  ["US2: Independent after Phase 1", "P3<P1"],
  ["US2: Independent of US1", ""],
  ["Setup (T001) before everything", "P2<T001 P3<T001 P4<T001"],
  ["Everything before Polish (T004)", "T004<P1 T004<P2 T004<P3"],
])("%j states %j", (line, stated) => {
  expect(links(`${PHASES}## Dependencies\n${line}\n`)).toBe(stated);
});

test("a phase's heading may say which phase it must precede", () => {
  expect(links(PHASES.replace("Setup", "Setup ⚠️ MUST COMPLETE BEFORE 2"))).toBe("P2<P1");
});

test.each([
  ["a chain", "Phase 1 (T001) ──→ User Stories (2-3) → Polish (4)", "P2<P1 P3<P1 P4<P2 P4<P3"],
  ["a chain with titles", "US1: Paying (T002) → US2: Refunds", "P3<P2"],
  ["chains side by side", "T001 → T002     T003   → T004", "T002<T001 T004<T003"],
  ["a column", "Phase 1\n   │\n   ▼\nPhase 2  ← most of Phase 4\n   ↓\nPhase 3", "P2<P1 P3<P2"],
  [
    "a fork and a join",
    "  Setup\n ┌──┴───┐\n ↓      ↓\nUS1    US2\n └──┬───┘\n    ↓\n Polish",
    "P2<P1 P3<P1 P4<P2 P4<P3",
  ],
  ["a tree", "Phase 1\n ├─► US1\n │    └─► Polish\n └─► US2", "P2<P1 P3<P1 P4<P2"],
  ["a tree and a join", "Phase 1\n ├── US1\n └── US2\n ↓\nPhase 4", "P2<P1 P3<P1 P4<P2 P4<P3"],
  ["a tree that forks in a line", "Phase 1\n└── US1 ──┬── US2\n          └── Polish", "P2<P1 P3<P2 P4<P2"],
  ["a tree of subtasks", "Phase 1\n └── T001\nPhase 2\n └── T002", ""],
  ["Mermaid", "graph TD\n  T001 --> T002\n  T003 --> T004", "T002<T001 T004<T003"],
  ["sentences", "T001 and T003 in parallel\nT002 after T001", "T002<T001"],
  ["columns that may cross", "T001    T002\n ↓       ↓\nT003    T004", ""],
])("a diagram of %s is read", (_, diagram, stated) => {
  expect(links(`${PHASES}## Dependencies\n\`\`\`\n${diagram}\n\`\`\`\n`)).toBe(stated);
});
