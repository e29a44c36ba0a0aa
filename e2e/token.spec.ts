import { once } from "node:events";
import { createServer } from "node:http";
import { atRow, expect, test } from "./support/page.ts";
import { copyProject, scratchFolder } from "./support/projects.ts";

const needsToken = (page) => page.getByRole("heading", { name: "Foldback needs its token" });

test("the token leaves the address, and serves reloads, new tabs and stale links", async ({ page, context, serve }) => {
  const server = await serve(copyProject("release-desk"));
  await page.goto(server.url("/runs/launch?at=3"));
  await atRow(page, 3);
  expect(page.url()).toBe(`${server.origin}/runs/launch?at=3`);
  await page.reload();
  await atRow(page, 3);
  const tab = await context.newPage();
  await tab.goto(`${server.origin}/runs/launch?at=2&token=stale`);
  await atRow(tab, 2);
});

test("another server on this host gets no token, and the old cookie goes", async ({ page, context, serve }) => {
  const received = [];
  const other = createServer((request, response) => {
    received.push(request.url, ...request.rawHeaders);
    response.end("another server");
  });
  await once(other.listen(0, "127.0.0.1"), "listening");
  const server = await serve(copyProject("release-desk"));
  await context.addCookies([{ name: "foldback_token", value: "old", url: server.origin, httpOnly: true }]);
  await page.goto(server.url("/runs/launch?at=3"));
  await atRow(page, 3);
  const address = `http://127.0.0.1:${other.address().port}/`;
  await page.evaluate((to) => location.assign(to), address);
  await page.waitForURL(address);
  other.close();
  expect(received.join()).not.toContain(server.token.slice(0, 32));
  expect([await context.cookies(), await page.evaluate(() => localStorage.length)]).toEqual([[], 0]);
});

test("a page without the token says what to do, and loads once that is done", async ({ page, context, serve }) => {
  const project = copyProject("release-desk");
  const first = await serve(project);
  await page.goto(`${first.origin}/runs/launch?at=3`);
  await expect(needsToken(page)).toBeVisible();
  const tab = await context.newPage();
  await tab.goto(first.url());
  await atRow(page, 3);

  await first.stop();
  const withNewToken = await serve(project, ["--port", first.port], { XDG_CONFIG_HOME: scratchFolder() });
  await expect(needsToken(page)).toBeVisible();
  await tab.goto(withNewToken.url());
  await atRow(page, 3);
});
