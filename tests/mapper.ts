// How a user works the Visual pane.
import type { Locator, Page } from "@playwright/test";
import { button, choose, expect, pane } from "./fixture";

export const source = (page: Page, key: string) => page.locator(`[data-source=${JSON.stringify(key)}]`);
export const target = (page: Page, key: string) => page.locator(`[data-target=${JSON.stringify(key)}]`);
export const chips = (page: Page, key: string) => target(page, key).locator(".chip");
export const liveValue = (page: Page, key: string) => target(page, key).locator(".row-value");
export const form = (page: Page) => page.locator("dialog[open]");
export const box = (within: Locator, name: string) => within.getByLabel(name, { exact: true });

/** Starts a mapping from a sample, as on a first visit. */
export async function start(page: Page, sample, entity: string) {
  await page.goto("./");
  await choose(page, "Choose a file", sample);
  await page.getByRole("radio", { name: new RegExp(`^${entity}`) }).check();
  await button(page, "Start mapping").click();
  await expect(pane(page, "Visual").locator("[data-source]").first()).toBeVisible();
}

export async function drag(page: Page, from: Locator, to: Locator) {
  await to.scrollIntoViewIfNeeded();
  await from.hover();
  await page.mouse.down();
  const { x, y, width, height } = await to.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
}

/** Finds a source by name or value, and drags it onto a target. */
export async function map(page: Page, from: string, to: string) {
  const search = page.getByRole("searchbox", { name: "Search names and values" });
  await search.click();
  await search.fill(from);
  await drag(page, page.locator("[data-source]:not(.heading)").first(), target(page, to));
}

/** Chooses from a target's picker by typing. */
export async function pick(page: Page, key: string, words: string) {
  await target(page, key).locator(".row-main").click();
  await page.getByRole("combobox").and(page.locator(":focus")).fill(words);
  await page.keyboard.press("Enter");
}

export async function apply(page: Page) {
  await button(form(page), "Apply").click();
  await expect(form(page)).toHaveCount(0);
}

export async function answer(page: Page, name: RegExp) {
  await form(page).getByRole("radio", { name }).check();
  await button(form(page), "Apply").click();
}
