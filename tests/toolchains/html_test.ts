import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { run as runProgram } from "../../scripts/ship/project.ts";
import { planHtml } from "../../src/reports/html/plan_html.ts";
import { EDIT_GROSS, run, SHOP } from "../cli/shop.ts";
import { largePlan } from "../ship/large_plan.ts";
import { Folder, Repo } from "../support/repo.ts";

const MARKUP_NAME = `tests/test_<img src=x onerror="document.title=1">&amp;'.py`;

const shown = (page: Page) => page.locator(".rows > details:visible summary code").allTextContents();

Deno.test("the HTML reports in Chromium", { sanitizeOps: false, sanitizeResources: false }, async (t) => {
  using folder = new Folder();
  using repo = Repo.create({ ...SHOP, [MARKUP_NAME]: SHOP["tests/test_price.py"] }).write(EDIT_GROSS);
  const plan = (await run(repo, "test-plan --working-tree --format html")).stdout;
  const executablePath = runProgram("sh", ["-c", "command -v chromium"]).trim();
  await using browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });

  /** Every page must load nothing but itself, and log nothing, as a breach of its policy would. */
  const step = (title: string, html: string, use: (page: Page) => Promise<void>, options?: BrowserContextOptions) =>
    t.step(title, async () => {
      await using page = await browser.newPage(options);
      const url = pathToFileURL(folder.write({ "page.html": html }).path("page.html")).href;
      const events: string[] = [];
      page.on("request", (request) => events.push(request.url()));
      page.on("console", (message) => events.push(message.text()));
      page.on("pageerror", (error) => events.push(error.message));
      await page.goto(url);
      await use(page);
      deepStrictEqual(events, [url]);
    });

  await step("a file's name stays text", plan, async (page) => {
    ok((await shown(page)).includes(MARKUP_NAME));
    strictEqual(await page.locator("img").count(), 0);
  });

  await step("the keyboard reaches the drawing, the search and each test's chain", plan, async (page) => {
    const focused = () => page.locator(":focus").innerText();
    for (let presses = 0; presses < 8 && (presses === 0 || !(await focused()).startsWith("total")); presses++) {
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    deepStrictEqual(await shown(page), ["tests/test_cart.py"]);
    ok(await page.locator(".flow button.dim").count() > 0);

    for (const key of ["Escape", "/", ..."DISCOUNT"]) await page.keyboard.press(key);
    deepStrictEqual(await shown(page), ["tests/test_discount.py"]);
    for (const key of ["Escape", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    strictEqual((await shown(page)).length, 3);
    for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    match(await page.locator("details[open] .chain").innerText(), /total shop\/cart.py:4\s+gross shop\/price.py:1/);
  });

  for (const [colorScheme, background] of [["light", "rgb(244, 245, 248)"], ["dark", "rgb(13, 17, 23)"]] as const) {
    await step(`it is ${colorScheme} where the system is, and fits a phone`, plan, async (page) => {
      strictEqual(await page.evaluate("getComputedStyle(document.body).backgroundColor"), background);
      strictEqual(await page.evaluate("document.documentElement.scrollWidth"), 375);
    }, { colorScheme, viewport: { width: 375, height: 700 } });
  }

  await step("without scripts every test is listed", plan, async (page) => {
    strictEqual((await shown(page)).length, 4);
  }, { javaScriptEnabled: false });

  await step("5,000 tests can be searched, and no two boxes overlap", planHtml(await largePlan()), async (page) => {
    strictEqual(await page.getByRole("status").innerText(), "First 50 of 5,000");
    await page.getByRole("searchbox").fill("area_49 test_4999");
    deepStrictEqual(await shown(page), ["tests/area_49/test_4999.py"]);
    await page.getByRole("searchbox").fill("area_49/");
    await page.locator("#more").click();
    strictEqual((await shown(page)).length, 100);

    const boxes: { left: number; right: number; top: number; bottom: number }[] = await page.evaluate(
      '[...document.querySelectorAll(".flow button")].map((box) => box.getBoundingClientRect().toJSON())',
    );
    const overlaps = boxes.filter((a, at) =>
      boxes.slice(0, at).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
    );
    deepStrictEqual([boxes.length > 20, overlaps], [true, []]);
  });

  await step("a tile of the treemap lists its file", (await run(repo, "risk-map -f html")).stdout, async (page) => {
    await page.getByRole("button", { name: "shop/cart.py" }).click();
    deepStrictEqual(await shown(page), ["shop/cart.py"]);
  });

  const manifest = Deno.readTextFileSync(new URL("../../fixtures/nexus.yaml", import.meta.url));
  await step("a consumer lists what breaks it", (await run(repo, "nexus - -f html", manifest)).stdout, async (page) => {
    await page.getByRole("button", { name: "Billing" }).click();
    deepStrictEqual(await shown(page), ["orders /currency", "orders /customer/id"]);
  });
});
