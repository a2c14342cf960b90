const isUsable = (element: Element | null): boolean =>
  element?.checkVisibility() === true && !element.matches(":disabled");

/**
 * When the focused element goes or is disabled, a browser starts the keyboard and a screen reader over from the top.
 * This gives the focus to the nearest part of the page around it that is left.
 */
export function keepFocusInPage(): void {
  let path: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    path = event.composedPath().filter((part) => part instanceof HTMLElement);
  });

  new MutationObserver(() => {
    const [focused, ...around] = path;
    const { activeElement, body } = document;
    if (!focused || isUsable(focused) || (activeElement !== body && isUsable(activeElement))) return;
    const successor = around.find(
      (part) => isUsable(part) && part.matches("article, section, form, table, .stack, main"),
    );
    const target = successor ?? document.querySelector("main");
    if (!target) return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
}
