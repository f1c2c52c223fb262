import { expectAccessible } from './browser.js';

/** Checks accessibility and horizontal overflow at 390 px (dark) and 1280 px (light). */
export async function expectAccessibleLayout(page) {
  for (const [colorScheme, width] of [
    ['dark', 390],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await expectAccessible(page);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
}
