import { afterEach, expect, test, vi } from "vitest";
import { pathAddresses } from "./address.ts";

function read(address) {
  vi.stubGlobal("location", new URL(address, "http://localhost"));
  return pathAddresses.read();
}

afterEach(() => vi.unstubAllGlobals());

test.each(["100%", "a/b", "why?", "#1", "%2F", "a b+c&d=é"])("%s comes back from the address as it went in", (text) => {
  const routes = [
    { screen: "run", run: text, state: text },
    { screen: "compare", a: text, b: text },
    { screen: "machines", file: text, mode: "coverage", transition: text },
  ];
  for (const route of routes) expect(read(pathAddresses.hrefOf(route))).toEqual(route);
});

test.each([
  ["/runs/100%", { screen: "run", run: "100%" }],
  ["/runs/team/nightly", { screen: "run", run: "team/nightly" }],
  ["/runs/launch/", { screen: "run", run: "launch" }],
  ["/runs/launch?at=99999999999999999999&machine=", { screen: "run", run: "launch" }],
  ["/compare/%E0%A4/%", { screen: "compare", a: "%E0%A4", b: "%" }],
  ["/machines?file=&mode=other", { screen: "machines" }],
])("the mistyped address %s is read", (address, route) => {
  expect(read(address)).toEqual(route);
});
