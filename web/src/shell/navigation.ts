/** Which file is on screen: tabs, links and the browser's history. A write alone never changes it. */
import { computed, shallowRef, watch } from 'vue';
import { listen } from '../session/events';
import { addressed, latestOf } from '../session/first-view';
import { ask, request } from '../session/requests';
import { documentView, rememberPlace, show } from '../session/stage';
import { activeTab, changeView, tabs, view, viewFault } from '../session/state';
import { reportFailure, toast } from '../session/toasts';
import type { Place } from '../view';
import type { BlockId, Tab } from '../wire';
import { markAsReadIfSeen } from './changes';
import { fileName } from './paths';

/** An entry in the browser's history, as it was when the reader left it by a link. */
interface Visit {
  place: Place | null;
}

const closedPaths = shallowRef<string[]>([]);
export const lastClosed = computed(() => closedPaths.value.findLast((path) => !hasTab(path)));

export function selectTab(path: string, near?: BlockId): void {
  if (path === view.value?.path) return;
  markAsReadIfSeen();
  show(latestOf(path), near);
}

export function stepTab(direction: 1 | -1): void {
  const at = tabs.value.findIndex((tab) => tab === activeTab.value);
  const next = tabs.value.at((at + direction) % tabs.value.length);
  if (next) selectTab(next.path);
}

/** Gives the file a tab if it has none. */
export async function openFile(path: string, near?: BlockId): Promise<void> {
  const known = hasTab(path) ? path : (await ask({ type: 'scope', path, open: 'never' }, 'preview')).preview.path;
  selectTab(known, near);
}

export function closeTab(path: string): void {
  if (path === view.value?.path) markAsReadIfSeen();
  request({ type: 'closeTab', path }).then(() => {
    closedPaths.value = [...closedPaths.value, path];
    offerToReopen(path);
  }, reportFailure);
}

export function reopenTab(): void {
  if (lastClosed.value) openFile(lastClosed.value).catch(reportFailure);
}

/** Goes to a block as a link does, so that Back returns. */
export async function jumpTo(path: string, block: BlockId | null): Promise<void> {
  leaveByLink();
  await openFile(path, block ?? undefined);
  if (block !== null) documentView.scrollToBlock(block);
}

export function startNavigation(): void {
  let known: Tab[] = [];
  let isFirstList = true;
  listen((event) => {
    if (event.type === 'attention') drawAttention(event.path);
    if (event.type !== 'tabs') return;
    const linked = isFirstList && addressed('file');
    if (linked && !hasTab(linked)) offerToReopen(linked);
    keepATabSelected(known);
    isFirstList = false;
    known = tabs.value;
  });

  watch(() => view.value?.path, writeAddress);
  // A view that failed gets another try when its file's state changes.
  watch(activeTab, (now, before) => now?.path === before?.path && viewFault.value && changeView({}));
  documentView.on('link', (href) => void followLink(href).catch(reportFailure));
  addEventListener('popstate', ({ state }) => revisit(state as Visit | null));
  addEventListener('pagehide', rememberPlace);
  addEventListener('scrollend', rememberPlace);
}

function hasTab(path: string): boolean {
  return tabs.value.some((tab) => tab.path === path);
}

function offerToReopen(path: string): void {
  toast(`${fileName(path)} was closed`, { label: 'Reopen', run: () => void openFile(path).catch(reportFailure) });
}

/** When the tab on screen goes, its neighbour takes its place. */
function keepATabSelected(before: Tab[]): void {
  if (activeTab.value) return;
  const was = before.findIndex(({ path }) => path === view.value?.path);
  // The hub may answer a request to open a file before it announces the tab.
  if (view.value && was < 0 && before.length > 0) return;
  const next =
    was >= 0
      ? tabs.value.at(Math.min(was, tabs.value.length - 1))
      : (tabs.value.find((tab) => tab.awaitingReview) ?? tabs.value.at(-1));
  if (next || view.value) show(next ? latestOf(next.path) : null);
}

/** Someone asked for this file to be seen. A person who is in the middle of something is only told. */
function drawAttention(path: string): void {
  if (path === view.value?.path) return;
  const busy = activeTab.value?.awaitingReview || document.querySelector('dialog:modal, textarea:focus, input:focus');
  if (busy) toast(`${fileName(path)} is ready for you`, { label: 'Open', run: () => selectTab(path) });
  else selectTab(path);
}

function writeAddress(path: string | undefined): void {
  if (addressed('file') === path) return;
  history.replaceState(null, '', path ? `#${new URLSearchParams({ file: path })}` : location.pathname);
}

function leaveByLink(): void {
  history.replaceState({ place: documentView.place() } satisfies Visit, '');
  history.pushState(null, '');
}

async function followLink(href: string): Promise<void> {
  if (!view.value) return;
  const [, file, fragment] = /^([^#]*)(?:#(.*))?$/s.exec(href) ?? [];
  const from = view.value.path;
  const path = file ? (await ask({ type: 'followLink', from, href }, 'preview')).preview.path : from;
  leaveByLink();
  selectTab(path);
  if (fragment) documentView.scrollToFragment(fragment);
  else if (!file) scrollTo(0, 0);
}

function revisit(visit: Visit | null): void {
  const path = addressed('file');
  if (!path || tabs.value.length === 0) return;
  // Any site can make such an address, so it opens no file by itself.
  if (!hasTab(path)) {
    writeAddress(view.value?.path);
    return offerToReopen(path);
  }
  selectTab(path, visit?.place?.block);
  if (visit?.place) documentView.restore(visit.place);
}
