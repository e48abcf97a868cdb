import { button, cursorAfter, downloaded, draft, expect, openDraft, test } from "./fixture";

const YAML = "# Weekly\ntarget: member\nmappings:\n  - target: externalId\n    source: id\n";

async function act(page, name, action) {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a draft has its own URL, and survives a reload with unfinished YAML", async ({ page }) => {
  await openDraft(page, YAML);
  await cursorAfter(page, "source: id");
  await page.keyboard.type(": oops");
  await page.reload();
  await expect(page).toHaveURL(/#\/mappings\/draft$/);
  await expect(page.locator(".view-lines")).toContainText("source: id: oops");
  await page.goBack();
  await expect(page.getByRole("row", { name: /draft/ })).toContainText("Unfinished YAML");
});

test("drafts are renamed, duplicated, downloaded, and deleted with undo", async ({ page }) => {
  await openDraft(page, YAML);
  await act(page, "draft", "Rename…");
  await page.getByLabel("Name", { exact: true }).fill("a/b");
  await expect(button(page, "Rename")).toBeDisabled();
  await page.getByLabel("Name", { exact: true }).fill("Müller & Co #1");
  await page.keyboard.press("Enter");
  const name = "Müller & Co #1";
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(page.locator(".view-lines")).toContainText("Weekly");

  await page.getByRole("link", { name: "Mappings" }).click();
  await act(page, name, "Duplicate");
  await act(page, name, "Delete");
  await expect(page.getByRole("rowheader")).toHaveText([`${name}-copy`]);
  await button(page, "Undo").click();
  await expect(page.getByRole("rowheader")).toHaveText([name, `${name}-copy`]);
  expect(await downloaded(page, () => act(page, name, "Download YAML"))).toBe(YAML);
});

test("a refused write is shown, and the text can still be downloaded", async ({ page }) => {
  await openDraft(page, YAML);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(`filler${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  const added = " roster, as agreed with the vendor";
  await cursorAfter(page, "# Weekly");
  await page.keyboard.type(added);
  await expect(page.getByText("storage for this site is full")).toBeVisible();
  await expect(page.getByText("Draft saved")).toBeHidden();
  const wanted = YAML.replace("Weekly", `Weekly${added}`);
  expect(await downloaded(page, () => button(page, "Download the draft").click())).toBe(wanted);

  await page.evaluate(() => localStorage.removeItem("filler0"));
  await button(page, "Save again").click();
  await expect(page.getByText("Draft saved")).toBeVisible();
  await expect.poll(draft(page)).toBe(wanted);
});

test("one tab edits a draft, and another follows it and can take over", async ({ page, context }) => {
  await openDraft(page, YAML);
  const second = await context.newPage();
  await second.goto(page.url());
  await expect(second.getByText("Read only")).toBeVisible();

  await cursorAfter(page, "# Weekly");
  await page.keyboard.type(" one");
  await expect(second.locator(".view-lines")).toContainText("Weekly one");

  await button(second, "Edit here instead").click();
  await expect(page.getByText("Read only")).toBeVisible();
  await cursorAfter(second, "# Weekly");
  await second.keyboard.type(" two");
  await expect(page.locator(".view-lines")).toContainText("Weekly one two");
  await second.close();
  await expect(page.getByText("Draft saved")).toBeVisible();
});

test("drafts stored by a newer release are not written over", async ({ page }) => {
  await openDraft(page, YAML);
  await page.evaluate(() => localStorage.setItem("fieldloom/format", "2"));
  await cursorAfter(page, "# Weekly");
  await page.keyboard.type("!");
  await expect(page.getByText("stored by a newer release")).toBeVisible();
  expect(await draft(page)()).toBe(YAML);
});
