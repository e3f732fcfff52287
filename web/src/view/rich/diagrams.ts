import { loadPart } from '../../session/parts';
import { scrollsSideways } from '../block-element';
import { added, closest, create, toolButton } from '../dom';
import type { Host } from './host';
import { type Picture, showPicture } from './picture';
import { JobQueue, type Outcome } from './worker';

export interface DiagramJob {
  source: string;
  dark: boolean;
}

export const DIAGRAM = 'pre > code.language-mermaid';

export async function drawDiagram(code: HTMLElement, host: Host): Promise<void> {
  const box = closest(code, '.code-box');
  const dark = isDark();
  if (!box || drawnDark.get(box) === dark) return;
  drawnDark.set(box, dark);
  const job = { source: code.textContent, dark };
  const known = cache.get(keyOf(job));
  if (known) return show(box, known);
  const outcome = await render(job, () => host.wants(code) && isDark() === dark);
  if (outcome) host.alter(code, () => drawnDark.get(box) === dark && show(box, outcome));
  else if (drawnDark.get(box) === dark) drawnDark.delete(box);
}

export async function diagramError(source: string): Promise<string | null> {
  const outcome = await render({ source, dark: isDark() }, () => true);
  if (!outcome) throw new Error('Mermaid could not be loaded.');
  return 'error' in outcome ? outcome.error : null;
}

/** An edited diagram shows its last good picture until it has a better one. */
export function carryPictures(from: HTMLElement, to: HTMLElement): void {
  const targets = to.querySelectorAll(DIAGRAM);
  from.querySelectorAll(DIAGRAM).forEach((code, index) => {
    const [old, box] = [closest(code, '.code-box'), closest(targets[index] ?? null, '.code-box')];
    const picture = old && pictures.get(old);
    if (!picture || !box) return;
    show(box, { value: picture });
    if (!old.hasAttribute('data-figure')) toggleSource(box);
    const error = old.querySelector('.figure-error');
    if (error) box.append(error);
  });
}

export function toggleSource(box: HTMLElement): void {
  const hidden = box.toggleAttribute('data-figure');
  box.querySelector('[data-action="source"]')?.setAttribute('aria-pressed', String(!hidden));
}

export async function zoomDiagram(box: HTMLElement): Promise<void> {
  const picture = pictures.get(box);
  if (picture) (await loadPart(() => import('./zoom'))).openZoom(picture);
}

const CACHED_PICTURES = 300;
/** Below this scale the labels are too small to read, so the diagram scrolls instead. */
const SMALLEST_SCALE = 0.7;

const drawnDark = new WeakMap<HTMLElement, boolean>();
const pictures = new WeakMap<HTMLElement, Picture>();
const cache = new Map<string, Outcome<Picture>>();
const queue = new JobQueue<DiagramJob, Picture>(
  () => new Worker(new URL('./diagram.worker.ts', import.meta.url), { type: 'module' }),
);

function isDark(): boolean {
  return document.documentElement.dataset.theme === 'dark';
}

function keyOf({ source, dark }: DiagramJob): string {
  return `${dark}\n${source}`;
}

async function render(job: DiagramJob, wanted: () => boolean): Promise<Outcome<Picture> | null> {
  const outcome = cache.get(keyOf(job)) ?? (await queue.run(job, wanted));
  if (outcome) cache.set(keyOf(job), outcome);
  if (cache.size > CACHED_PICTURES) cache.delete(cache.keys().next().value as string);
  return outcome;
}

function show(box: HTMLElement, outcome: Outcome<Picture>): void {
  box.querySelector('.figure-error')?.remove();
  if ('error' in outcome) {
    const heading = pictures.has(box)
      ? 'This is the last version that could be drawn.'
      : 'This diagram cannot be drawn.';
    box.append(added(create('div', 'figure-error', create('strong', '', heading), outcome.error)));
    return;
  }
  const holder = box.querySelector<HTMLElement>('.picture > div') ?? addPicture(box);
  const { width } = outcome.value;
  holder.style.width = `clamp(${width * SMALLEST_SCALE}px, 100%, ${width}px)`;
  showPicture(holder, outcome.value);
  pictures.set(box, outcome.value);
}

function addPicture(box: HTMLElement): HTMLElement {
  const holder = document.createElement('div');
  const frame = added(create('div', 'picture', holder));
  scrollsSideways(frame, 'Diagram');
  box.prepend(frame);
  box.classList.add('diagram');
  box.querySelector('.tools')?.prepend(toolButton('Zoom', 'zoom'), toolButton('Source', 'source'));
  toggleSource(box);
  return holder;
}
