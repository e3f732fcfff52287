import { copyText } from '../session/clipboard';
import { isExternal } from './block-element';
import type { Entry } from './block-tree';
import { copyCleanly } from './copy';
import { closest } from './dom';
import type { Parts } from './parts';
import { toggleSource, zoomDiagram } from './rich/diagrams';

/** Answers the reader's clicks, pointer and clipboard with one listener each, whatever the document's size. */
export function listen(parts: Parts): void {
  const { tree, layout, navigation, pieces, events } = parts;
  const root = tree.root.element;
  root.addEventListener('click', (event) => click(parts, event));
  root.addEventListener('auxclick', (event) => event.button === 1 && followLink(parts, event));
  let firstPiece: HTMLElement | null | undefined;
  const hover = (entry: Entry | undefined): void => {
    events.emitChanged('hoveredBlock', entry?.id ?? null);
    // The first piece of a code block has the button for all of them.
    firstPiece?.classList.remove('hovered');
    firstPiece = entry?.continues ? pieces.around(entry)[0]?.element : null;
    firstPiece?.classList.add('hovered');
  };
  root.addEventListener('pointerover', (event) => hover(tree.around(event.target)));
  root.addEventListener('pointerleave', () => hover(undefined));
  root.addEventListener('pointerdown', () => navigation.focus(undefined));
  root.addEventListener('focusin', (event) => navigation.focus(tree.around(event.target)));
  root.addEventListener('beforematch', ({ target }) => {
    const entry = target instanceof Element && tree.around(target.querySelector('[data-block]') ?? target);
    if (entry) layout.change(() => parts.unfold(entry));
  });
  const scrolledSideways = ({ target }: Event): void => {
    const entry = tree.around(target);
    if (!entry || !(target instanceof HTMLElement)) return;
    pieces.noteScroll(entry, target);
    for (const near of parts.screen.near) pieces.align(near, tree.elementOf(near));
  };
  root.addEventListener('scroll', scrolledSideways, { capture: true, passive: true });
  addEventListener('keydown', jumpToEdge);
  document.addEventListener('copy', (event) => copyCleanly(root, event));
}

const COPIED_MS = 1500;

/** The browser would glide to where the edge was thought to be, and stop short as real heights come in. */
function jumpToEdge(event: KeyboardEvent): void {
  const edges: Record<string, number> = event.metaKey ? { ArrowUp: 0, ArrowDown: 1 } : { Home: 0, End: 1 };
  const edge = edges[event.key];
  if (edge === undefined || event.defaultPrevented || event.shiftKey || event.altKey) return;
  if (closest(event.target, 'input, textarea, select, dialog')) return;
  event.preventDefault();
  scrollTo(0, edge * document.documentElement.scrollHeight);
}

function click(parts: Parts, event: MouseEvent): void {
  const button = closest(event.target, 'button[data-action]');
  if (button) return press(parts, button);
  if (followLink(parts, event) || getSelection()?.type === 'Range') return;
  const picture = closest(event.target, '.picture')?.parentElement;
  if (picture) void zoomDiagram(picture);
  else if (parts.marks.toggleAt(event)) parts.layout.later();
}

function followLink({ navigation, events }: Parts, event: MouseEvent): boolean {
  const link = closest(event.target, 'a[href]');
  const href = link?.getAttribute('href') ?? '';
  if (!link || isExternal(href)) return !!link;
  event.preventDefault();
  if (link.dataset.footnoteRef) navigation.toFootnote(link.dataset.footnoteRef, 'data-footnote');
  else events.emit('link', href);
  return true;
}

function press(parts: Parts, button: HTMLElement): void {
  const box = closest(button, '.code-box, .footnote') ?? button;
  switch (button.dataset.action) {
    case 'copy':
      return void copyCode(parts, box, button);
    case 'zoom':
      return void zoomDiagram(box);
    case 'source':
      return parts.alter(box, () => toggleSource(box));
    case 'footnote-back':
      return parts.navigation.toFootnote(box.dataset.footnote ?? '', 'data-footnote-ref');
    case 'load-image':
      parts.images.allow(button.dataset.src ?? '');
      return parts.enhanceAgain();
  }
}

async function copyCode({ tree, pieces }: Parts, box: HTMLElement, button: HTMLElement): Promise<void> {
  const entry = tree.around(box);
  const isWholeBlock = entry && box.parentElement === entry.element;
  const texts = isWholeBlock
    ? pieces.around(entry).map((piece) => pieces.codeOf(piece))
    : [box.querySelector('pre')?.textContent];
  const outcome = await copyText(texts.join('').replace(/\n$/, '')).then(
    () => 'Copied',
    () => 'The browser refused to copy',
  );
  button.setAttribute('aria-label', outcome);
  setTimeout(() => button.setAttribute('aria-label', 'Copy'), COPIED_MS);
}
