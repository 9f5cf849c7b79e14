import { expect, test } from "vitest";

import { withinBase } from "./hosting";

test.each([
  ["/jobs", "/", "/jobs"],
  ["/tools/hw/jobs", "/tools/hw/", "/tools/hw/jobs"],
  ["/tools/hw", "/tools/hw/", "/tools/hw/"],
  ["/", "/tools/hw/", "/tools/hw/"],
  ["/jobs/1", "/tools/hw/", "/tools/hw/jobs/1"],
])("%s under %s is shown at %s", (path, base, expected) => {
  expect(withinBase(path, base)).toBe(expected);
});
