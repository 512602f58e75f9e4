// Keeps the keyboard's place when the button that it was on goes away.

/** The nearest of them that remains takes the focus, or else the table in it. */
const REGION = '[tabindex="-1"]:not(button)';

function regionsAround(element: Element): HTMLElement[] {
  const region = element.parentElement?.closest<HTMLElement>(REGION);
  return region ? [region, ...regionsAround(region)] : [];
}

export function keepFocus(): void {
  let watcher: MutationObserver | undefined;
  const release = () => watcher?.disconnect();
  document.addEventListener("pointerdown", release);
  document.addEventListener("focusin", ({ target }) => {
    release();
    if (!(target instanceof HTMLElement) || !target.matches(`button, ${REGION}`)) return;
    const regions = regionsAround(target);
    watcher = new MutationObserver(() => {
      if (target.isConnected && !target.matches(":disabled")) return;
      release();
      if (document.activeElement !== document.body && document.activeElement !== target) return;
      const region = regions.find((each) => each.isConnected);
      (region?.querySelector<HTMLElement>("[role=treegrid]") ?? region)?.focus({ preventScroll: true });
    });
    watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  });
}
