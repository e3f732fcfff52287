/** What the hub has told the page, for Vue. Every list is shallow, and is replaced when it changes. */
import { computed, shallowRef, type ShallowRef } from 'vue';
import type {
  ChangeMark,
  Draft,
  Environment,
  Fault,
  Overlay,
  Placement,
  ReviewStatus,
  RevisionId,
  Section,
  Splice,
  Tab,
  Thread,
  TrackedChange,
  View,
} from '../wire';
import type { ConnectionState } from './connection';
import { listen, type SessionEvent } from './events';
import { documentView, show } from './stage';

export const connection = shallowRef<ConnectionState>('connecting');
export const environment = shallowRef<Environment | null>(null);
export const tabs = shallowRef<Tab[]>([]);

export const view = shallowRef<View | null>(null);
export const activeTab = computed(() => tabs.value.find(({ path }) => path === view.value?.path) ?? null);
export const viewFault = shallowRef<Fault | null>(null);
/** Of the text on screen, a frame late. `documentView.revision` is exact. */
export const revision = shallowRef<RevisionId | null>(null);

/** The revision that the lists below describe. */
export const overlayRevision = shallowRef<RevisionId | null>(null);
export const marks = shallowRef<ChangeMark[]>([]);
export const sections = shallowRef<Section[]>([]);
export const threads = shallowRef<Thread[]>([]);
export const drafts = shallowRef<Draft[]>([]);
export const placements = shallowRef<Placement[]>([]);
export const tracked = shallowRef<TrackedChange[]>([]);
export const status = shallowRef<ReviewStatus | null>(null);

/** Shows the same file another way. */
export function changeView(change: Partial<Omit<View, 'path'>>): void {
  if (view.value) show({ ...view.value, ...change });
}

// The old lists stay until the first new ones come, so that nothing blinks when the page reconnects.
let tabsStartEmpty = true;
let overlayStartsEmpty = true;

function applySplices<T>(list: ShallowRef<T[]>, splices: Splice<T>[], fromEmpty: boolean): void {
  list.value = splices.reduce(
    (items, { at, remove, insert }) => items.slice(0, at).concat(insert, items.slice(at + remove)),
    fromEmpty ? [] : list.value,
  );
}

function applyOverlay(overlay: Overlay): void {
  const [oldMarks, oldSections] = [marks.value, sections.value];
  applySplices(marks, overlay.marks, overlayStartsEmpty);
  applySplices(sections, overlay.sections, overlayStartsEmpty);
  applySplices(threads, overlay.threads, overlayStartsEmpty);
  applySplices(drafts, overlay.drafts, overlayStartsEmpty);
  applySplices(placements, overlay.placements, overlayStartsEmpty);
  applySplices(tracked, overlay.tracked, overlayStartsEmpty);
  overlayStartsEmpty = false;
  overlayRevision.value = overlay.revision;
  status.value = overlay.status ?? status.value;
  if (marks.value !== oldMarks) documentView.setMarks(marks.value);
  if (sections.value !== oldSections) documentView.setSections(sections.value);
}

function beginView(next: View | null): void {
  if (next?.path !== view.value?.path) {
    for (const list of [marks, sections, threads, drafts, placements, tracked]) list.value = [];
    revision.value = overlayRevision.value = status.value = null;
  }
  view.value = next;
  viewFault.value = null;
  overlayStartsEmpty = true;
}

function update(event: SessionEvent): void {
  switch (event.type) {
    case 'welcome':
      connection.value = 'online';
      tabsStartEmpty = true;
      break;
    case 'closed':
      connection.value = event.state;
      break;
    case 'environment':
      environment.value = event.environment;
      break;
    case 'tabs':
      applySplices(tabs, event.splices, tabsStartEmpty);
      tabsStartEmpty = false;
      break;
    case 'showing':
      beginView(event.view);
      break;
    case 'patch':
      revision.value = event.patch.revision;
      break;
    case 'overlay':
      applyOverlay(event.overlay);
      break;
    case 'viewFailed':
      viewFault.value = event.fault;
      break;
  }
}

listen(update);
