/** Which dialog is open, and what the sidebar shows. */
import { ref } from 'vue';
import { addressed } from '../session/first-view';
import { sidebarIsDrawer, sidebarOpen } from '../session/layout';

export type DialogName = 'palette' | 'help' | 'settings' | 'source' | 'export';
export type PanelName = 'outline' | 'files' | 'history';

export const dialog = ref<DialogName | null>(null);
export const panel = ref<PanelName>(addressed('folder') ? 'files' : 'outline');

/** The panel's list may still be loading; it takes the focus when it appears. */
export const panelWantsFocus = ref(false);

/** Shows a panel and puts the keyboard there. */
export function openPanel(name: PanelName): void {
  panel.value = name;
  sidebarOpen.value = sidebarIsDrawer.value;
  panelWantsFocus.value = true;
}

/** The person chose something in the sidebar, which as a drawer would now cover it. */
export function leaveDrawer(): void {
  if (!sidebarIsDrawer.value) return;
  sidebarOpen.value = false;
  document.getElementById('document')?.focus({ preventScroll: true });
}
