/** Browsers limit how often the history may be written. */
const SAVE_AFTER_MS = 200;

/** Where the reader was in this entry of the history, if they have been here before. */
export const savedScroll = (): number | undefined => history.state?.scrollY;

/** Keeps the reader's place through Back and a reload. The browser would try before the page has loaded its data. */
export function keepScrollPlace(): void {
  let wanted = savedScroll();
  let timer: number | undefined;

  function save(): void {
    clearTimeout(timer);
    if (wanted === undefined) history.replaceState({ scrollY }, "");
  }
  function restore(): void {
    if (wanted === undefined) return;
    scrollTo(0, wanted);
    if (!document.querySelector(".loading, .stack[aria-busy=true]")) wanted = undefined;
  }

  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = window.setTimeout(save, SAVE_AFTER_MS);
  });
  for (const input of ["wheel", "touchstart", "pointerdown", "keydown"]) {
    addEventListener(input, () => {
      wanted = undefined;
    });
  }
  addEventListener("click", save, { capture: true });
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    wanted = savedScroll();
    requestAnimationFrame(restore);
  });
  new MutationObserver(() => requestAnimationFrame(restore)).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["aria-busy"],
  });
}
