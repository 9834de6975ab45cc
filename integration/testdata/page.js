// @ts-check
// Uses a report as a person would. Arguments: the browser, and the page.
"use strict";
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/** @param {string} executablePath @param {string} path */
async function main(executablePath, path) {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage({ offline: true });
    /** @type {string[]} */
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
    await page.goto(pathToFileURL(path).href);
    const shown = () => page.evaluate(() => document.querySelectorAll(".finding:not([hidden])").length);
    assert.equal(await shown(), 5002);

    await page.click('nav button[value="c-double-release"]');
    assert.equal(await shown(), 1);
    await page.selectOption("#folder", "many");
    assert.equal(await page.textContent("#shown"), "Showing 0 of 5002");
    await page.click("button[type=reset]");
    await page.waitForFunction(() => !document.querySelector(".finding[hidden]"));

    // By keyboard alone.
    await page.keyboard.press("/");
    await page.keyboard.type("onerror");
    assert.equal(await shown(), 2);
    for (const key of ["Enter", "Enter", "j", "Enter"]) {
      await page.keyboard.press(key);
    }
    const opened = (await page.locator(".finding[open]").allTextContents()).join("\n");
    for (const text of ["<script>code()</script>", "<script>name()<img src=x onerror=name()>.c", "<script>message()</script>"]) {
      assert.ok(opened.includes(text), `${text} is not shown as text in ${opened}`);
    }
    assert.equal(await page.locator("script, img").count(), 1);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    assert.deepEqual(troubles, []);
  } finally {
    await browser.close();
  }
}

main(process.argv[2], process.argv[3]);
