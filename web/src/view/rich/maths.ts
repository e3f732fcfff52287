import { loadPart } from '../../session/parts';
import { scrollsSideways } from '../block-element';
import { BlockText } from '../block-text';
import { added, closest, create } from '../dom';
import type { Host } from './host';

/** Draws at once when KaTeX is loaded, so that an edited paragraph never flashes its TeX. */
export async function drawMaths(formula: HTMLElement, host: Host): Promise<void> {
  if (taken.has(formula)) return;
  taken.add(formula);
  if (katex) return draw(formula, katex);
  const library = await loadKatex().catch(() => undefined);
  if (library) host.alter(formula, () => draw(formula, library));
  else taken.delete(formula);
}

export async function mathsError(source: string, display: boolean): Promise<string | null> {
  return (await loadKatex()).typeset(source, display, document.createElement('span'));
}

type Katex = typeof import('./katex');

const taken = new WeakSet<HTMLElement>();
let katex: Katex | undefined;

async function loadKatex(): Promise<Katex> {
  return (katex ??= await loadPart(() => import('./katex')));
}

function draw(formula: HTMLElement, { typeset }: Katex): void {
  const display = formula.dataset.math === 'display';
  const picture = added(create('span', 'formula'));
  const error = typeset(formula.textContent, display, picture);
  if (error !== null) {
    formula.classList.add('invalid');
    formula.title = error;
    if (display) formula.append(added(create('span', 'figure-error', error)));
    return;
  }
  if (display) scrollsSideways(picture, 'Formula');
  formula.replaceChildren(picture, create('span', 'source', ...formula.childNodes));
  formula.dataset.figure = '';
  const block = closest(formula, '[data-block]');
  if (block) BlockText.forget(block);
}
