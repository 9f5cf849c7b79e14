import { expect, test } from "vitest";
import { waitCommand } from "./command";

test.each([
  ["airflow", "dag.load", "day", "airflow dag.load --every 60 --times 60"],
  ["hop", "crm/Load $(it)", "hour", "hop 'crm/Load $(it)' --every 60 --times 60 --window hour"],
  ["etl", "it's", "day", String.raw`etl 'it'\''s' --every 60 --times 60`],
  ["etl", "a\x1b\rb", "day", String.raw`etl 'a'"$(printf '\33\15')"'b' --every 60 --times 60`],
  ["etl", "--help", "day", "--every 60 --times 60 -- etl --help"],
] as const)("the command for %s %s", (namespace, name, span, rest) => {
  expect(waitCommand(namespace, name, span)).toBe(`headwater wait ${rest}`);
});
