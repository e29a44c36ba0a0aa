import { atRow, button, details, expect, test, timeline } from "./support/page.ts";
import { copyProject } from "./support/projects.ts";
import { recordedShop } from "./support/shop.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

const dialog = (page) => page.getByRole("dialog");

/** Leaves `launch` with its rows up to 6, as Smithers' rewind to frame 9 does. */
function rewindLaunch(project) {
  smithersWriter(project).db.exec(`begin;
    delete from _smithers_signals where run_id = 'launch' and seq > 6;
    delete from _smithers_output_provenance where run_id = 'launch' and seq > 6;
    delete from publish_step where run_id = 'launch';
    delete from _smithers_frames where run_id = 'launch' and frame_no > 9; commit`);
}

test("frames are stepped between, hovered and clicked, and rewind and fork start from the one chosen", async ({
  page,
  serve,
}) => {
  await page.goto((await serve(copyProject("release-desk"))).url("/runs/launch?frame=2"));
  await atRow(page, 0);
  await page.keyboard.press(".");
  await expect(page).toHaveURL(/at=0&frame=3$/);
  await expect(details(page)).toContainText(/Frame 3.*2nd of 2 renders after row 0.*kept gate-1/);
  const third = await page.locator(".frame-ring").boundingBox();

  await button(page, "Next frame").click();
  await atRow(page, 1);
  await expect(details(page)).toContainText("mounted draft-r0, check-tests and check-licenses");
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/at=2$/);

  const middle = [third.x + third.width / 2, third.y + third.height / 2];
  await page.mouse.move(...middle);
  await expect(page.locator(".plot-tip")).toContainText(/Frame 3 · \d\d:\d\d:\d\d.*gate-1/);
  await page.mouse.click(...middle);
  await expect(timeline(page)).toHaveAttribute("aria-valuetext", /row 0, frame 3/);
  await page.keyboard.press("r");
  await expect(dialog(page)).toContainText("smithers rewind launch 3");
  await button(page, "Fork instead").click();
  await expect(dialog(page)).toContainText("--run-id launch --frame 3");
  await page.keyboard.press("Escape");

  await page.keyboard.press(",");
  for (const [word, command] of [
    ["fork", "--frame 2"],
    ["rewind", "rewind launch 2"],
  ]) {
    await page.keyboard.press("Control+k");
    await dialog(page).locator("input").fill(word);
    await page.keyboard.press("Enter");
    await expect(dialog(page)).toContainText(command);
    await page.keyboard.press("Escape");
  }
});

test("a run without frames is offered a what-if in place of a rewind", async ({ page, serve }) => {
  await page.goto((await serve(recordedShop())).url("/runs/paid?at=1"));
  await button(page, "Rewind…").click();
  await expect(dialog(page)).toContainText("This run is a recording");
  await button(dialog(page), "What if…").click();
  await expect(dialog(page)).toHaveAccessibleName(/What if, after row 1/);
});

test("after a rewind to before the playhead, the address follows, and only later rows count as new", async ({
  page,
  serve,
}) => {
  const project = copyProject("release-desk");
  await page.goto((await serve(project)).url("/runs/launch?at=9&frame=12"));
  await expect(details(page)).toContainText("Frame 12");
  rewindLaunch(project);
  await expect(page).toHaveURL(/at=6$/);
  await expect(page.getByText("row 6 · the last of 7")).toBeVisible();
  await page.keyboard.press("Home");
  await atRow(page, -1);
  smithersWriter(project).signal("launch", 7, "NOISE", {});
  await expect(button(page, "1 new row")).toBeVisible();
});

test("a rewind while the server is down is told of when it is back", async ({ page, serve }) => {
  const project = copyProject("release-desk");
  const server = await serve(project);
  await page.goto(server.url("/runs/launch?at=9"));
  await expect(page.getByText("replay matches")).toBeVisible();
  await server.stop("SIGKILL");
  await expect(page.getByRole("alert")).toContainText("Disconnected");
  rewindLaunch(project);
  await serve(project, ["--port", server.port]);
  await expect(page.getByText(/changed under you.*rewound.*from 7 on/)).toBeVisible();
  await expect(page).toHaveURL(/at=6$/);
  await expect(button(page, "all 7")).toBeVisible();
});
