/** Tells the hub whether someone is looking, which keeps it alive and tells an agent whether to wait. */
import { send } from './connection';
import { listen } from './events';

const REPORT_EVERY_MS = 30_000;

export function reportPresence(): void {
  // Opening the page counts as a touch. The wall clock keeps running while the machine sleeps.
  let touchedAt = Date.now();
  let reportedTouch = touchedAt;

  const report = (): void => {
    reportedTouch = touchedAt;
    send({ type: 'presence', visible: !document.hidden, idleMs: Math.max(0, Date.now() - touchedAt) });
  };
  const touch = (): void => {
    touchedAt = Date.now();
    if (touchedAt - reportedTouch > REPORT_EVERY_MS) report();
  };

  // Not `scroll`: the page also scrolls by itself, to follow new text.
  for (const type of ['pointerdown', 'pointermove', 'keydown', 'wheel']) {
    addEventListener(type, touch, { capture: true, passive: true });
  }
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) touchedAt = Date.now();
    report();
  });
  listen((event) => {
    if (event.type === 'welcome') report();
  });
}
