import { button, choose, cursorAfter, draft, expect, file, openDraft, pane, test } from "./fixture";
import { answer, apply, box, chips, drag, form, liveValue, map, pick, source, start, target } from "./mapper";

const ROSTER = file(
  "roster.csv",
  `member_id,first_name,dob,sex,effective,payer_code
007,Priya,02/16/1987,F,03/04/2020,AETNA
008,José,11/23/1954,M,05/06/2021,BCBS
009,Mei,02/30/1980,X,07/08/2022,AETNA
`,
);

const MAPPED = `source:
  format: CSV
target: member
tables:
  gender:
    F: female
    M: male
    X: other
mappings:
  - target: externalId
    source: member_id
  - target: dateOfBirth
    source: dob
    transform:
      - parseDate: "%m/%d/%Y"
  - target: gender
    source: sex
    transform:
      - lookup: gender
  - target: coveragePolicies[0].effectiveDate
    source: effective
    transform:
      - parseDate: "%d/%m/%Y"
validations:
  - field: dateOfBirth
    rule: notFuture
`;

test("a CSV is mapped by dragging, previewed, edited as YAML and kept", async ({ page }) => {
  await start(page, ROSTER, "member");
  await drag(page, source(page, "member_id"), target(page, "externalId"));
  await drag(page, source(page, "dob"), target(page, "dateOfBirth"));
  await expect(chips(page, "dateOfBirth")).toHaveText(["dob", "parseDate %m/%d/%Y"]);

  await drag(page, source(page, "sex"), target(page, "gender"));
  await expect(form(page)).toContainText("1 value in the sample not covered");
  expect(await draft(page, "roster")()).not.toContain("female");
  await box(form(page), "X becomes").selectOption("other");
  await apply(page);

  await drag(page, source(page, "effective"), target(page, "coveragePolicies[0].effectiveDate"));
  await expect(form(page)).toContainText("03/04/2020 → 4 Mar 2020");
  await expect(button(form(page), "Apply")).toBeDisabled();
  await answer(page, /Day first.*3 Apr 2020/s);
  await pick(page, "dateOfBirth", "notFuture");
  await expect.poll(draft(page, "roster")).toBe(MAPPED);

  const preview = pane(page, "Preview");
  for (const cell of ["007", "1987-02-16", "female", "2020-04-03"])
    await expect(preview.getByText(cell, { exact: true }).first()).toBeVisible();
  await expect(preview).toContainText("2 pass");
  await expect(liveValue(page, "dateOfBirth")).toHaveText("1987-02-16");
  await expect(target(page, "dateOfBirth").getByRole("img", { name: "1 failure" })).toBeVisible();

  await cursorAfter(page, "source: member_id");
  await page.keyboard.type("x");
  await expect(chips(page, "externalId")).toHaveText(["member_idx"]);
  await expect(source(page, "member_idx")).toContainText("not in the file");
  await page.keyboard.type(": [");
  await expect(pane(page, "Visual")).toContainText("last good state");
  for (let typed = 0; typed < 4; typed++) await page.keyboard.press("Backspace");
  await expect.poll(draft(page, "roster")).toBe(MAPPED);

  await page.reload();
  await drag(page, source(page, "first_name"), target(page, "firstName"));
  await expect(chips(page, "firstName")).toHaveText(["first_name"]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/Priya|1987|AETNA/);
  await choose(page, "Open file", ROSTER);
  await expect(liveValue(page, "firstName")).toHaveText("Priya");
});

test("a drop on a mapped target asks, and comments survive it and its undo", async ({ page }) => {
  const yaml = "# Weekly\r\ntarget: member\r\nmappings:\r\n  - {target: externalId, source: member_id} # agreed\r\n";
  await openDraft(page, yaml, ROSTER);
  await map(page, "payer_code", "externalId");
  await button(form(page), "Cancel").click();
  await expect(chips(page, "externalId")).toHaveText(["member_id"]);
  await map(page, "payer_code", "externalId");
  await answer(page, /Join the two/);
  await expect(liveValue(page, "externalId")).toHaveText("007 AETNA");
  const joined = 'source: [member_id, payer_code], transform: [{join: " "}]';
  await expect.poll(draft(page)).toBe(yaml.replace("source: member_id", joined));
  await button(page, "Undo").click();
  await expect.poll(draft(page)).toBe(yaml);
});

test("without a sample, the declared fields are mapped by their types", async ({ page }) => {
  await openDraft(page, "source:\n  fields:\n    - {name: dob, type: date}\ntarget: member\n");
  await drag(page, source(page, "dob"), target(page, "dateOfBirth"));
  await expect(chips(page, "dateOfBirth")).toHaveText(["dob", "parseIsoDate"]);
});

test("the keyboard alone maps, transforms, reorders, checks and removes", async ({ page }) => {
  await openDraft(page, "target: member\n", ROSTER);
  const type = async (words: string) => {
    await page.keyboard.press(words[0]);
    await expect(page.getByRole("combobox")).toBeFocused();
    await page.keyboard.type(words.slice(1));
    await page.keyboard.press("Enter");
  };
  await expect(pane(page, "Visual")).toHaveAttribute("aria-busy", "false");
  await source(page, "member_id").focus();
  await page.keyboard.press("Enter");
  await page.keyboard.type("external");
  await page.keyboard.press("Enter");
  await expect(chips(page, "externalId")).toHaveText(["member_id"]);

  await target(page, "externalId").locator(".row-main").focus();
  await page.keyboard.press("ArrowDown");
  await type("first");
  await expect(chips(page, "firstName")).toHaveText(["first_name"]);
  await type("upper");
  await expect(liveValue(page, "firstName")).toHaveText("PRIYA");
  await type("suffix");
  await expect(box(form(page), "Text")).toBeFocused();
  await page.keyboard.type("-x");
  await expect(form(page).getByRole("status")).toContainText("PRIYA-x");
  await page.keyboard.press("Enter");
  await expect(liveValue(page, "firstName")).toHaveText("PRIYA-x");

  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Alt+ArrowLeft");
  await expect(liveValue(page, "firstName")).toHaveText("PRIYA-X");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Delete");
  await expect(chips(page, "firstName")).toHaveText(["first_name", "suffix -x"]);
  await type("required");
  await expect(chips(page, "firstName").last()).toHaveText("✓ required");
});

test.describe("with many columns and targets", () => {
  test.use({ hasTouch: true });

  test("a finger drags to a row far down the list, and only rows in view are drawn", async ({ page }) => {
    const names = Array.from({ length: 500 }, (_, index) => `c${index}`);
    const schema = names
      .slice(0, 100)
      .map((name) => `${name}: {type: string}`)
      .join(", ");
    await openDraft(
      page,
      `target: {properties: {${schema}}}\n`,
      file("wide.csv", `${names}\n${names.map((name) => `v${name}`)}\n`),
    );
    await expect(source(page, "c2")).toBeVisible();
    expect(await page.locator("[data-source], [data-target]").count()).toBeLessThan(100);

    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    const grip = await source(page, "c2").locator(".grip").boundingBox();
    const list = await page.locator(".target-list").boundingBox();
    await touch("touchStart", { x: grip.x + 12, y: grip.y + 18 });
    await touch("touchMove", { x: list.x + 200, y: list.y + 100 });
    await touch("touchMove", { x: list.x + 200, y: list.y + list.height + 60 });
    await expect(target(page, "c99")).toBeInViewport({ ratio: 0.9 });
    await touch("touchMove", { x: list.x + 200, y: list.y + list.height - 15 });
    await touch("touchEnd");
    await expect(liveValue(page, "c99")).toHaveText("vc2");
  });
});
