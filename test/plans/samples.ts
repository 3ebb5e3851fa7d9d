// Small plans in each style.

export const SPEC_KIT = `---
description: "Tasks of the gift cards"
---

# Tasks: Gift cards

## Format: \`[ID] [P?] [Story] Description\`

- [ ] T000 This is how a task looks

<!--
- [ ] T999 Left out for now
-->

## Phase 1: Setup (Tools)

- [X] T001 Add the cards table

## Phase 2: Foundational

- [ ] T002 [P] Store a balance in cents

## Phase 3: User Story 1 - Paying (Priority: P1)

**Independent Test**: A card pays for an order

- [ ] T003 [P] [US1] Look a card up by its code
- [ ] T004 [US1] Take the amount off the card (depends on T003)

## Phase 4: Polish

- [ ] T005 Describe cards in the manual

## Dependencies & Execution Order

- **Setup (Phase 1)**: No dependencies
- **Foundational (Phase 2)**: Depends on Setup completion - BLOCKS all user stories
- **Polish (Final Phase)**: Depends on all user stories being complete

\`\`\`md
- [ ] T998 In a code block
\`\`\`
`;

export const KIRO = `# Implementation Plan

- [x] 1. Set up the café's till
  - Make the folder
  - _Requirements: 1.1_

- [-] 2. Print receipts
- [ ] 2.1 Lay out a receipt
  - Acceptance criteria:
    - [ ] It fits 40 columns
    - [x] It shows the tax
- [ ]* 2.2 Test the layout
`;

export const STEPS = `# Moving to cents

## Overview

1. Floats lose money
2. Customers notice

## Phase 1: Storage ✅

1. Add a column
2. Fill it

## Phase 2: Reading

Depends on: Phase 1

### Task 3: Switch the till

Read the new column.

1. Open till.js

#### Acceptance criteria

- Totals are whole

## Notes

- Ask the bank
`;
