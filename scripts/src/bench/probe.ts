export interface ProbeOptions {
  /** Counts a stamp that is laid out beyond the window's edge, too. */
  offScreen: boolean;
}

export interface ProbedWindow {
  reportPaint(stamp: number, at: number): void;
  /** Scrolls to the latest stamp, and says whether it was on screen already. */
  revealStamp(): boolean;
}

/**
 * Runs in every page, ours and the others' alike. It reports the end of the first frame in which
 * each new `Stamp<number>` is on screen: after that frame's style, layout and paint.
 */
export function probe({ offScreen }: ProbeOptions): void {
  const page = window as unknown as ProbedWindow;
  const candidates = new Set<Text>();
  let reported = -1;
  let frameRequested = false;

  function stampsIn(root: Node): Text[] {
    if (!root.textContent?.includes('Stamp') || root.parentElement?.closest('script, title')) return [];
    return root instanceof Text ? [root] : [...root.childNodes].flatMap(stampsIn);
  }

  function lastStamp(text: Text): { number: number; range: Range } | undefined {
    const at = text.data.lastIndexOf('Stamp');
    const digits = /^\d+/.exec(text.data.slice(at + 5, at + 20))?.[0];
    if (!digits || !text.isConnected) return undefined;
    const range = new Range();
    range.setStart(text, at);
    range.setEnd(text, at + 5);
    return { number: Number(digits), range };
  }

  function isOnScreen(range: Range): boolean {
    const box = range.getBoundingClientRect();
    return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
  }

  function onFrame(): void {
    frameRequested = false;
    const before = reported;
    for (const text of candidates) {
      const stamp = lastStamp(text);
      if (!stamp || stamp.number <= reported) candidates.delete(text);
      else if (offScreen || isOnScreen(stamp.range)) reported = stamp.number;
    }
    if (reported > before) {
      // A message posted from a frame callback is handled once that frame is done.
      const { port1, port2 } = new MessageChannel();
      const stamp = reported;
      port1.onmessage = () => page.reportPaint(stamp, performance.timeOrigin + performance.now());
      port2.postMessage(null);
    }
    requestFrame();
  }

  function requestFrame(): void {
    if (frameRequested || candidates.size === 0) return;
    frameRequested = true;
    requestAnimationFrame(onFrame);
  }

  const observer = new MutationObserver((records) => {
    const isParsing = document.readyState === 'loading';
    for (const { type, target, addedNodes } of records) {
      for (const node of type === 'characterData' ? [target] : addedNodes) {
        // The parser announces each text node by itself.
        if (!isParsing || node instanceof Text) stampsIn(node).forEach((text) => candidates.add(text));
      }
    }
    // Watching the rest of a page load would slow the pages that reload on each save.
    if (isParsing && !offScreen && candidates.size > 0) observer.disconnect();
    requestFrame();
  });
  const observe = (): void => observer.observe(document, { subtree: true, childList: true, characterData: true });
  observe();
  document.addEventListener('readystatechange', observe);

  page.revealStamp = () => {
    const text = stampsIn(document.body).at(-1);
    const stamp = text && lastStamp(text);
    if (!stamp) return false;
    if (isOnScreen(stamp.range)) return true;
    text.parentElement?.scrollIntoView({ block: 'center' });
    scrollBy(0, stamp.range.getBoundingClientRect().top - innerHeight / 2);
    return false;
  };
}
