// Three ways to work the same page. A journey written with `press`, `slide` and `type` runs on each.
import { dragByMouse, dragByTouch, PHONE, WIDE } from "./support.js";

const TAB_STOPS_MAX = 200;

async function tabTo(locator) {
  const { keyboard } = locator.page();
  // A group of radio buttons is one stop, within which the arrow keys move.
  const nextKey = (element) => {
    const focused = document.activeElement;
    if (element === focused) return undefined;
    if (element.type === "radio" && element.name === focused.name) return "ArrowRight";
    const behind = focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING;
    return behind ? "Shift+Tab" : "Tab";
  };
  const target = await locator
    .and(locator.page().locator(":enabled, :not(button)"))
    .elementHandle();
  for (let stop = 0; stop < TAB_STOPS_MAX; stop++) {
    const key = await target.evaluate(nextKey);
    if (!key) return;
    await keyboard.press(key);
  }
  throw new Error(`The Tab key never reaches ${locator}`);
}

async function typeInto(locator, text) {
  await locator.selectText();
  await locator.page().keyboard.insertText(text);
}

function pointer(name, device, press, drag) {
  return {
    name,
    device,
    press,
    slide: (locator, direction) => drag(locator, 24 * direction),
    type: (locator, text) => press(locator).then(() => typeInto(locator, text)),
  };
}

export const mouse = pointer("mouse", WIDE, (locator) => locator.click(), dragByMouse);
export const touch = pointer("touch", PHONE, (locator) => locator.tap(), dragByTouch);

export const keys = {
  name: "keyboard",
  device: WIDE,
  async press(locator) {
    await tabTo(locator);
    await locator.and(locator.page().locator(":not(:disabled)")).waitFor();
    const isInput = await locator.evaluate((element) => element.tagName === "INPUT");
    await locator.page().keyboard.press(isInput ? "Space" : "Enter");
  },
  async slide(locator, direction) {
    await tabTo(locator);
    for (let step = 0; step < 4; step++) {
      await locator.page().keyboard.press(direction > 0 ? "ArrowRight" : "ArrowLeft");
    }
  },
  type: (locator, text) => tabTo(locator).then(() => typeInto(locator, text)),
};

export const INPUTS = [mouse, touch, keys];
