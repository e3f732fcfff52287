/** Only a browser can tell whether a diagram or formula is valid, so the page checks them for the agent, in every tab. */
import { watch } from 'vue';
import { listen } from '../session/events';
import { ask, HubAway, onDocument, Refusal, request } from '../session/requests';
import { documentView } from '../session/stage';
import { activeTab, connection, revision, tabs } from '../session/state';

/** A file that is being written is checked once it has been still for this long. */
const STILL_MS = 750;
/** The page hears nothing of further saves to a hidden tab that is already unread. */
const HIDDEN_TABS_EVERY_MS = 10_000;

const due = new Set<string>();
let timer: ReturnType<typeof setTimeout> | undefined;
let queue = Promise.resolve();

export function checkFiguresWhenIdle(): void {
  watch(tabs, (now, before) => {
    const unchanged = new Set(before);
    for (const tab of now) {
      if (unchanged.has(tab) || tab.state.type !== 'live') continue;
      if (tab.awaitingReview) checkNow(tab.path);
      else checkSoon(tab.path);
    }
  });
  watch(revision, () => activeTab.value && checkSoon(activeTab.value.path));
  listen((event) => event.type === 'attention' && checkNow(event.path));
  setInterval(() => {
    for (const tab of tabs.value) if (tab.unread && tab !== activeTab.value) checkSoon(tab.path);
  }, HIDDEN_TABS_EVERY_MS);
}

function checkSoon(path: string): void {
  due.add(path);
  clearTimeout(timer);
  timer = setTimeout(() => due.forEach(checkNow), STILL_MS);
}

function checkNow(path: string): void {
  due.delete(path);
  queue = queue
    .then(() => check(path))
    .catch((error: unknown) => {
      // The tab has gone, or the hub has, and its return makes every tab due again.
      if (!(error instanceof Refusal || error instanceof HubAway)) console.warn(`Could not check ${path}`, error);
    });
}

async function check(path: string): Promise<void> {
  if (connection.value !== 'online' || !tabs.value.some((tab) => tab.path === path)) return;
  const { figures } = await ask(onDocument(path, { type: 'uncheckedFigures' }), 'figures');
  if (figures.length === 0) return;
  await request(onDocument(path, { type: 'reportFigures', results: await documentView.checkFigures(figures) }));
  // The hub may hand them out in batches.
  checkSoon(path);
}
