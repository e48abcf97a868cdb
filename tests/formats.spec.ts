// Each nested format, mapped by dragging what is found by its name or its value.
import { button, draft, expect, file, pane, test } from "./fixture";
import { apply, drag, liveValue, map, start, target } from "./mapper";

const CLAIMS = `ST*837*0001*005010X222A1~BHT*0019*00*1*20260105*0900*CH~HL*1**20*1~NM1*85*2*ELM CLINIC*****XX*1234567893~
HL*2*1*22*0~SBR*P*18*******CI~NM1*IL*1*RIVERA*ANA****MI*W77~DMG*D8*19870216*F~CLM*C-100*75.5***11:B:1~
LX*1~SV1*HC:99213*60*UN*1~DTP*472*D8*20260102~LX*2~SV1*HC:36415*15.5*UN*1~DTP*472*D8*20260103~SE*16*0001~`;

const ADMISSION = [
  "MSH|^~\\&|REG|ELM|||20260105090000||ADT^A01|1|P|2.5",
  "PID|1||555443333^^^SSA^SS~MRN42^^^ELM^MR||Rivera^Ana||19870216|F",
  "IN1|1|GOLD|P1|Acme Health",
  "IN1|2|SILVER|P2|Birch Mutual",
].join("\r");

async function json(page) {
  await button(pane(page, "Preview"), "JSON").click();
  return pane(page, "Preview");
}

test("X12: a claim, its lines by their group, and the choice of row", async ({ page }) => {
  await start(page, file("claims.edi", CLAIMS), "claim");
  await expect(button(page, "What one row is")).toHaveText("Claim · 1 row");
  await expect(page.locator(".source-row.heading").first()).toHaveText("Claim");
  await map(page, "C-100", "externalId");
  await map(page, "birth 19870216", "patient.dateOfBirth");
  await expect(liveValue(page, "patient.dateOfBirth")).toHaveText("1987-02-16");
  await page.getByLabel("Search names and values").fill("36415");
  await drag(page, page.locator(".source-row.heading").first(), target(page, "lines[0]"));
  await map(page, "36415", "lines[*].procedureCode");
  await map(page, "20260103", "lines[*].serviceDate");
  await expect.poll(draft(page, "claims")).toMatch(/each: "2400".*source: DTP\[1=472\]-3\n +transform: parseX12Date/s);
  await expect(await json(page)).toContainText(/99213.*2026-01-02.*36415.*2026-01-03/s);

  await button(page, "What one row is").click();
  await page.getByRole("menuitem", { name: "Service line · 2 rows" }).click();
  await expect.poll(draft(page, "claims")).toContain('record: "2400"');
});

test("HL7v2: an ID by its type code from the raw view, and a list from one of its fields", async ({ page }) => {
  await start(page, file("admission.hl7", ADMISSION), "member");
  await button(page, "Raw").click();
  const id = page.locator(".raw-value", { hasText: "MRN42" });
  await id.hover();
  await expect(page.locator(".raw-caption")).toContainText("Medical record number");
  await drag(page, id, target(page, "externalId"));
  await button(page, "Raw").click();
  await map(page, "19870216", "dateOfBirth");
  await map(page, "Birch", "coveragePolicies[0].payerAlias");
  await expect.poll(draft(page, "admission")).toMatch(/PID-3\[5=MR\]\.1.*parseHl7Date.*each: IN1/s);
  await expect(await json(page)).toContainText(/MRN42.*1987-02-16.*Acme Health.*Birch Mutual/s);
});

test("FHIR: an identifier by its system, a date, and codes", async ({ page }) => {
  const patient = {
    resourceType: "Patient",
    identifier: [
      { system: "urn:ssn", value: "555443333" },
      { system: "urn:mrn", value: "MRN42" },
    ],
    birthDate: "1987-02-16",
    gender: "female",
    communication: [{ language: { text: "O" } }],
  };
  await start(page, file("patient.json", JSON.stringify(patient)), "member");
  await map(page, "MRN42", "externalId");
  await map(page, "1987-02-16", "dateOfBirth");
  await map(page, "female", "gender");
  await map(page, "communication", "coveragePolicies[0].relationship");
  await apply(page);
  await expect.poll(draft(page, "patient")).toContain("system='urn:mrn'");
  await expect(await json(page)).toContainText(/MRN42.*1987-02-16.*female.*other/s);
});

test("FHIR: a list of coverages reads a field of their patient", async ({ page }) => {
  const coverage = (subscriberId) => ({
    resourceType: "Coverage",
    subscriberId,
    beneficiary: { reference: "Patient/p7" },
  });
  const resources = [{ resourceType: "Patient", id: "p7" }, coverage("S1"), coverage("S2")];
  const bundle = { resourceType: "Bundle", entry: resources.map((resource) => ({ resource })) };
  await start(page, file("bundle.json", JSON.stringify(bundle)), "member");
  await map(page, "p7", "externalId");
  await map(page, "S1", "coveragePolicies[0].subscriberId");
  await map(page, "p7", "coveragePolicies[*].groupNumber");
  await expect(await json(page)).toContainText(/S1.*p7.*S2.*p7/s);
});

const PEOPLE = {
  "people.json": JSON.stringify([{ id: "M-1", group: "G-9", plans: [{ code: "GOLD" }, { code: "SILVER" }] }]),
  "people.xml": ["M-1", "M-2"]
    .map(
      (id) => `<person id="${id}"><group>G-9</group><plans><plan code="GOLD"/><plan code="SILVER"/></plans></person>`,
    )
    .join("")
    .replace(/.*/, "<people>$&</people>"),
};

for (const [name, text] of Object.entries(PEOPLE)) {
  test(`${name}: a list from its field, with a value from outside it`, async ({ page }) => {
    await start(page, file(name, text), "member");
    await map(page, "M-1", "externalId");
    await map(page, "SILVER", "coveragePolicies[0].planCode");
    await map(page, "G-9", "coveragePolicies[*].groupNumber");
    await expect(await json(page)).toContainText(/M-1.*GOLD.*G-9.*SILVER.*G-9/s);
  });
}
