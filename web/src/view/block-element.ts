import type { Entry } from './block-tree';
import { added, create, toolButton, wrap } from './dom';
import { splitLongText } from './long-text';

/** The block's HTML, which the hub has sanitised, with all that needs no library and no network. */
export function buildBlock(entry: Entry): HTMLElement {
  const element = create('div', 'block');
  element.dataset.block = String(entry.id);
  element.dir = 'auto';
  element.innerHTML = entry.html;
  for (const found of element.querySelectorAll('table, pre, a[href], input, .footnote')) {
    if (found instanceof HTMLTableElement) boxTable(found);
    else if (found instanceof HTMLPreElement) boxCode(found);
    else if (found instanceof HTMLAnchorElement) prepareLink(found);
    else if (found instanceof HTMLInputElement) found.setAttribute('aria-label', found.checked ? 'Done' : 'To do');
    else addWayBack(found);
  }
  splitLongText(element, entry.html.length);
  return element;
}

/** Has a scheme or a host. One letter before the colon is a Windows drive. */
export function isExternal(target: string): boolean {
  return /^\s*([a-z][a-z\d+.-]+:|[/\\]{2})/i.test(target);
}

const WIDE_COLUMNS = 6;
const WORDY_CELL = 24;

function boxTable(table: HTMLTableElement): void {
  const box = wrap(table, create('div', 'table-box'));
  box.classList.toggle('wide', (table.rows[0]?.cells.length ?? 0) >= WIDE_COLUMNS);
  for (const cell of table.querySelectorAll('td')) {
    if (cell.textContent.length > WORDY_CELL) cell.classList.add('wordy');
  }
  scrollsSideways(box, 'Table');
}

function boxCode(pre: HTMLPreElement): void {
  const box = wrap(pre, create('div', 'code-box'));
  box.append(added(create('div', 'tools', toolButton('Copy', 'copy'))));
  scrollsSideways(pre, 'Code');
}

export function scrollsSideways(box: HTMLElement, label: string): void {
  box.classList.add('sideways');
  box.tabIndex = 0;
  box.setAttribute('role', 'group');
  box.setAttribute('aria-label', label);
}

function prepareLink(link: HTMLAnchorElement): void {
  if (!isExternal(link.getAttribute('href') ?? '')) return;
  link.target = '_blank';
  link.rel = 'noopener noreferrer';
}

function addWayBack(footnote: Element): void {
  const button = added(toolButton('Back to the text', 'footnote-back'));
  (footnote.querySelector(':scope > p:last-child') ?? footnote).append(button);
}
