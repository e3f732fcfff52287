/** What the shell can do, for the keyboard, the menu and the palette alike. */
import { copyText } from '../session/clipboard';
import type { KeyBinding } from '../session/keys';
import { ask, onDocument } from '../session/requests';
import { documentView } from '../session/stage';
import { connection, environment, marks, revision, view } from '../session/state';
import { reportFailure, toast } from '../session/toasts';
import type { Action } from '../wire';
import { markAsRead, showDeleted, showMarks, stepChange } from './changes';
import { closeTab, lastClosed, reopenTab, stepTab } from './navigation';
import { dialog, openPanel } from './panels';

export interface ShellCommand extends Omit<KeyBinding, 'key' | 'run'> {
  key?: string;
  run: () => void;
}

const hasText = (): boolean => revision.value !== null;
const isOnline = (): boolean => connection.value === 'online';
const canFetchText = (): boolean => hasText() && isOnline();
const hasMarks = (): boolean => marks.value.length > 0;
const hasFolders = (): boolean => Boolean(environment.value?.folders.length);

export const commands = {
  nextBlock: { key: 'j', label: 'Next block', group: 'Reading', run: () => documentView.stepBlock(1) },
  previousBlock: { key: 'k', label: 'Previous block', group: 'Reading', run: () => documentView.stepBlock(-1) },
  outline: { key: 'o', label: 'Outline', group: 'Reading', run: () => openPanel('outline') },
  history: { key: 'h', label: 'History', group: 'Reading', when: canFetchText, run: () => openPanel('history') },
  source: {
    key: 'u',
    label: 'View source',
    group: 'Reading',
    when: canFetchText,
    run: () => (dialog.value = 'source'),
  },
  print: { key: 'Ctrl+P', label: 'Print', group: 'Reading', when: hasText, run: () => void documentView.print() },

  nextChange: { key: 'n', label: 'Next change', group: 'Changes', when: hasMarks, run: () => stepChange(1) },
  previousChange: { key: 'N', label: 'Previous change', group: 'Changes', when: hasMarks, run: () => stepChange(-1) },
  marks: { key: 'm', label: 'Show or hide marks', group: 'Changes', run: () => (showMarks.value = !showMarks.value) },
  deleted: {
    key: 'd',
    label: 'Show or hide deleted text',
    group: 'Changes',
    run: () => (showDeleted.value = !showDeleted.value),
  },
  markRead: { key: 'M', label: 'Mark as read', group: 'Changes', when: hasText, run: markAsRead },

  palette: { key: 'Ctrl+K', label: 'Search', group: 'Files', when: isOnline, run: () => (dialog.value = 'palette') },
  files: { key: 'f', label: 'Folder tree', group: 'Files', when: hasFolders, run: () => openPanel('files') },
  nextTab: { key: '>', label: 'Next tab', group: 'Files', run: () => stepTab(1) },
  previousTab: { key: '<', label: 'Previous tab', group: 'Files', run: () => stepTab(-1) },
  closeTab: {
    key: 'w',
    label: 'Close tab',
    group: 'Files',
    when: () => view.value !== null,
    run: () => view.value && closeTab(view.value.path),
  },
  reopenTab: {
    key: 'W',
    label: 'Reopen closed tab',
    group: 'Files',
    when: () => lastClosed.value !== undefined,
    run: reopenTab,
  },
  export: { key: 'E', label: 'Export…', group: 'Files', when: canFetchText, run: () => (dialog.value = 'export') },
  copyPrompt: {
    label: 'Copy feedback as a prompt',
    group: 'Files',
    when: canFetchText,
    run: () => copyAnswer({ type: 'export', format: 'prompt' }, 'Copied the feedback'),
  },

  settings: {
    key: ',',
    label: 'Settings',
    group: 'General',
    when: () => isOnline() && environment.value !== null,
    run: () => (dialog.value = 'settings'),
  },
  help: { key: '?', label: 'Keyboard shortcuts', group: 'General', run: () => (dialog.value = 'help') },
} satisfies Record<string, ShellCommand>;

export const allCommands: ShellCommand[] = Object.values(commands);

export function isAvailable({ when }: Pick<ShellCommand, 'when'>): boolean {
  return when?.() ?? true;
}

/** Asks the hub for a text about the file on screen. */
export async function fetchText(action: Action): Promise<string> {
  if (!view.value) throw new Error('No file is open.');
  return (await ask(onDocument(view.value.path, action), 'text')).text;
}

export function copyAnswer(action: Action, confirmation: string): void {
  fetchText(action)
    .then(copyText)
    .then(() => toast(confirmation), reportFailure);
}
