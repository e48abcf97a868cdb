import { readdirSync, readFileSync } from "node:fs";
import { button, choose, draft, drop, expect, file, pane, paste, test } from "./fixture";
import { map } from "./mapper";

const examples = readdirSync("public/examples");

function sampleOf(example: string) {
  const name = readdirSync(`public/examples/${example}`).find((name) => name.startsWith("sample."));
  return file(name, readFileSync(`public/examples/${example}/${name}`));
}

test("every starter mapping opens with passing rows, also after a reload", async ({ page }) => {
  test.slow();
  await page.goto("./");
  const cards = page.locator(".example");
  await expect(cards).toHaveCount(examples.length);
  for (const index of examples.keys()) {
    await cards.nth(index).click();
    await expect(pane(page, "Preview")).toContainText(/[1-9]\d* pass/);
    await expect(pane(page, "YAML")).toContainText("No problems");
    await page.goBack();
  }
  await page.goForward();
  await page.reload();
  await expect(pane(page, "Preview")).toContainText(/[1-9]\d* pass/);
});

for (const [example, start] of [
  ["csv-roster", /format: CSV\ntarget: member/],
  ["fixed-width-to-member", /format: FIXED_WIDTH\n/],
  ["834-to-eligibility", /format: X12\n {2}record: "2000"\ntarget: eligibility/],
  ["837p-to-claim", /format: X12\n {2}record: "2300"\ntarget: claim/],
  ["dft-to-charge", /format: HL7v2\n {2}record: FT1\ntarget: charge/],
  ["fhir-to-member", /format: FHIR\n {2}record: Patient\ntarget: member/],
] as const) {
  test(`dropping the sample of ${example} starts a mapping in its format`, async ({ page }) => {
    await page.goto("./");
    await drop(page, sampleOf(example));
    await button(page, "Start mapping").click();
    await expect.poll(draft(page, "sample")).toMatch(start);
    await expect(pane(page, "Preview")).toContainText("nothing is mapped yet");
  });
}

test("pasted text starts a mapping to the chosen entity", async ({ page }) => {
  await page.goto("./");
  await expect(button(page, "Choose a file")).toBeVisible();
  await paste(page, "code\tamount\n99213\t80\n");
  await expect(page.getByRole("dialog")).toContainText("CSV · 2 columns");
  await page.getByRole("radio", { name: /^charge/ }).check();
  await button(page, "Start mapping").click();
  await expect.poll(draft(page, "new-mapping")).toContain("target: charge");
});

test("a file that is no sample is named for what it is, and another can be dropped instead", async ({ page }) => {
  await page.goto("./");
  await choose(page, "Choose a file", file("roster.csv", "%PDF-1.7\n\0\0"));
  await expect(page.getByRole("dialog")).toContainText("PDF");
  await drop(page, file("second.csv", "id\n7\n"));
  await button(page, "Start mapping").click();
  await expect.poll(draft(page, "second")).toContain("format: CSV");
});

test("a file with no header keeps its first row, and none of it is stored", async ({ page }) => {
  await page.goto("./");
  await choose(page, "Choose a file", file("bare.csv", "Ana,Ruiz\nBo,Li\n"));
  await page.getByRole("radio", { name: "A row of data" }).check();
  await button(page, "Start mapping").click();
  await map(page, "column1", "externalId");
  await expect(pane(page, "Preview")).toContainText("2 pass");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Ruiz");
});
