import { expect, test } from "vitest";

import { sketch } from "./fixtures";
import { fitNames, ownNamesAmong, splitJobName, splitName } from "./names";
import { shorten, shortenAmong } from "./shorten";

const upTo = (length: number) => (text: string) => [...text].length <= length;

test.each([
  ["shop.public.orders", "orders", "shop.public"],
  ["/data/in/rates.csv", "rates.csv", "/data/in"],
  ["exports/daily/", "daily", "exports"],
  ["rates.csv", "rates.csv", ""],
  ["orders", "orders", ""],
  ["/", "/", ""],
])("the dataset %s is %s in %s", (name, own, within) => {
  expect(splitName(name)).toEqual({ own, within });
});

test.each([
  ["daily.ingest.load", "load", "daily.ingest"],
  ["db.core.orders.build.run", "orders.build.run", "db.core"],
  ["run", "run", ""],
])("the job %s is %s in %s", (name, own, within) => {
  expect(splitJobName(name)).toEqual({ own, within });
});

test("a long name keeps both ends, and no emoji is cut in two", () => {
  expect(shorten("customer_lifetime_value", upTo(13))).toBe("custom…_value");
  expect(shorten("🙂".repeat(20), upTo(5))).toBe("🙂🙂…🙂🙂");
});

test("siblings keep the part that tells them apart", () => {
  const names = ["emea", "apac", "amer"].map((region) => `load_regional_sales_${region}_into_the_warehouse`);
  const short = shortenAmong(names, upTo(18));
  expect(names.map((name) => short.get(name)?.slice(0, 10))).toEqual([
    "load_…emea",
    "load_…apac",
    "load_…amer",
  ]);
  expect([...short.values()].every(upTo(18))).toBe(true);
});

test("a card widens for a long name, up to a point", () => {
  const long = "customer_lifetime_value_by_region";
  const [short, wide, huge] = fitNames(
    sketch("a>b b>c", { b: { label: long }, c: { label: "x".repeat(5000) } }),
  ).nodes;
  expect([short?.width, wide?.width, huge?.width]).toEqual([248, 344, 344]);
  expect(wide?.label).toBe(long);
  expect(huge?.label.length).toBeLessThan(64);
});

test("a caption that does not fit gives way to a briefer one", () => {
  const graph = sketch("a>b", { a: { caption: "ANALYTICS.STAGING · a-long-account", briefly: ["STAGING"] } });
  expect(fitNames(graph).nodes[0]?.caption).toBe("STAGING");
});

test.each([
  ["shop.raw.orders shop.mart.orders shop.raw.users", "raw.orders mart.orders users"],
  ["shop.raw.orders shop.raw.orders", "orders orders"],
  ["eu.raw.orders us.raw.orders", "eu.raw.orders us.raw.orders"],
  ["/lake/in/a.csv /lake/out/a.csv/ a.csv", "in/a.csv out/a.csv a.csv"],
])("%s are told apart as %s", (given, shown) => {
  const names = given.split(" ");
  expect(names.map(ownNamesAmong(names)).join(" ")).toBe(shown);
});
