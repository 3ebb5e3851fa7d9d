// What a task asks for, judged by the English wording of its title.

const ABOUT_TESTS =
  /\b(tests?|testing|specs?|coverage|cover|fixtures?|snapshots?|flak(y|e|es|iness)|assert\w*|mocks?|reproduc\w+|e2e|benchmarks?|pytest|jest|vitest)\b/i;

/** "Fix the failing test" asks for a fix of the source, as a rule. */
const WANTS_A_PASS =
  /\b(make|get)\b.*\b(pass|passing|green)\b|\b(failing|broken|red) (\w+ )?(tests?|specs?)\b|\b(and|with) (its |unit )?tests\b/i;

/** Whether a change of tests alone would fall short of the task. */
export const asksForSource = (title: string): boolean => !ABOUT_TESTS.test(title) || WANTS_A_PASS.test(title);
