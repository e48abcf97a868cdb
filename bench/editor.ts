// How quickly the editor answers with 500 columns and 500 rules. Prints medians and 95th percentiles.
//
//   cargo xtask dist && npx sirv dist --port 8080 &
//   CHROMIUM=$(which chromium) npm run bench http://localhost:8080/
//
// Each time runs from the input event's own timestamp to the end of the frame that first shows the result.
import { chromium, type Page } from "@playwright/test";

const SIZE = 500;
const ROWS = 1000;
const TRIALS = 40;
const SCROLL_FRAMES = 150;

/** An element that shows an edit's result once it matches. */
type Sign = { selector: string; pattern: string };

const indexes = (length: number): number[] => Array.from({ length }, (_, index) => index);

function sample(): string {
  const cell = (row: number, column: number): string =>
    [`name${column}x${row}`, `0${1 + (row % 9)}/1${column % 9}/19${50 + (row % 50)}`, `${row}.${column}`][column % 3];
  const lines = indexes(ROWS).map((row) => indexes(SIZE).map((column) => cell(row, column)));
  return [indexes(SIZE).map((column) => `c${column}`), ...lines].join("\n");
}

/** Besides its 500 rules it has a constant to type in, and an empty target to drop on. */
function mapping(): string {
  const types = ["{type: string}", "{type: string, format: date}", "{type: number}"];
  const steps = ["upper", '{parseDate: "%m/%d/%Y"}', "parseNumber"];
  const rule = (at: number): string => `  - target: f${at}\n    source: c${at}\n    transform: ${steps[at % 3]}\n`;
  const properties = indexes(SIZE).map((at) => `    f${at}: ${types[at % 3]}\n`);
  return (
    `mappings:\n  - target: typed\n    value: k\n${indexes(SIZE).map(rule).join("")}` +
    `target:\n  properties:\n    typed: {type: string}\n    dropped: {type: string}\n    empty: {type: string}\n${properties.join("")}`
  );
}

/** Milliseconds from the next `event` until each sign has been drawn. */
async function timed(page: Page, event: string, signs: Sign[], act: () => Promise<void>): Promise<number[]> {
  const pending = await page.evaluateHandle(
    ({ event, signs }) => {
      const cause = new Promise<Event>((heard) => addEventListener(event, heard, { capture: true, once: true }));
      const drawn = ({ selector, pattern }: Sign) =>
        new Promise<number>((resolve) => {
          const observer = new MutationObserver(() => {
            if (!new RegExp(pattern).test(document.querySelector(selector)?.textContent ?? "")) return;
            observer.disconnect();
            requestAnimationFrame(() => {
              const { port1, port2 } = new MessageChannel();
              port1.onmessage = async () => resolve(performance.now() - (await cause).timeStamp);
              port2.postMessage(0);
            });
          });
          observer.observe(document.body, { childList: true, characterData: true, subtree: true });
        });
      return { times: Promise.all(signs.map(drawn)) };
    },
    { event, signs },
  );
  await act();
  const times = await pending.evaluate(({ times }) => times);
  await page.waitForTimeout(200);
  return times;
}

async function keystrokes(page: Page): Promise<number[][]> {
  await page.locator(".view-line", { hasText: "value: k" }).click();
  await page.keyboard.press("End");
  const times: number[][] = [];
  for (const trial of indexes(TRIALS)) {
    const [key, value] = trial % 2 ? ["Backspace", "k"] : ["q", "kq"];
    const signs = [
      { selector: "[data-target=typed] .chip", pattern: `^“${value}”$` },
      { selector: "[data-target=typed] .row-value", pattern: `^${value}$` },
    ];
    times.push(await timed(page, "keydown", signs, () => page.keyboard.press(key)));
  }
  return times;
}

async function drops(page: Page): Promise<number[][]> {
  const times: number[][] = [];
  const signs = [
    { selector: "[data-target=dropped] .chip", pattern: "^c0$" },
    { selector: "[data-target=dropped] .row-value", pattern: "^name0x0$" },
  ];
  for (const _ of indexes(TRIALS)) {
    await page.locator("[data-source=c0]").hover();
    await page.mouse.down();
    await page.locator("[data-target=empty]").hover();
    await page.locator("[data-target=dropped]").hover();
    times.push(await timed(page, "pointerup", signs, () => page.mouse.up()));
    await page.getByRole("button", { name: "Undo", exact: true }).click();
    await page.waitForTimeout(400);
  }
  return times;
}

/** The time between frames while an element scrolls by 40 pixels in each. */
function scrolling(page: Page, selector: string, side: "top" | "left"): Promise<number[]> {
  return page.locator(selector).evaluate(
    async (element, { frames, side }) => {
      const stamps: number[] = [];
      while (stamps.push(await new Promise<number>(requestAnimationFrame)) <= frames) element.scrollBy({ [side]: 40 });
      return stamps.slice(1).map((stamp, at) => stamp - stamps[at]);
    },
    { frames: SCROLL_FRAMES, side },
  );
}

function report(name: string, times: number[]): void {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (share: number): string => sorted[Math.ceil(sorted.length * share) - 1].toFixed(1).padStart(7);
  console.log(`${name.padEnd(28)} median ${at(0.5)} ms   95th percentile ${at(0.95)} ms`);
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(process.argv[2] ?? "http://localhost:8080/");
const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
await page.locator("main input[type=file]").setInputFiles([file("wide.yaml", mapping()), file("wide.csv", sample())]);
await page.getByText(`all ${ROWS.toLocaleString("en")} rows checked`).waitFor();

for (const [name, measure] of Object.entries({ keystroke: keystrokes, drop: drops })) {
  const times = await measure(page);
  for (const [at, place] of ["the mapper", "the 50 rows"].entries()) {
    report(
      `${name} to ${place}`,
      times.map((pair) => pair[at]),
    );
  }
}
report("frame, scrolling sources", await scrolling(page, ".source-list .virtual-list", "top"));
report("frame, scrolling targets", await scrolling(page, ".target-list", "top"));
report("frame, scrolling columns", await scrolling(page, ".grid", "left"));
await browser.close();
