import { expect, test } from "vitest";
import { REFERENCES } from "../../scripts/references.ts";

test.each(Object.entries(REFERENCES))("the reference of %s is what `npm run references` writes", (name, write) =>
  expect(write()).toMatchFileSnapshot(`../../docs/reference/${name}.md`),
);
