import type { Figure, FigureResult } from '../../wire';
import { highlightCode } from './code';
import { DIAGRAM, diagramError, drawDiagram } from './diagrams';
import type { Host } from './host';
import type { Images } from './images';
import { drawMaths, mathsError } from './maths';

/** Starts whatever a block still lacks: images, colours, formulas, diagrams. Resolves when that is done. */
export function enhance(block: HTMLElement, images: Images, host: Host): Promise<void>[] {
  return [...block.querySelectorAll<HTMLElement>('img[data-src], pre > code, [data-math]')].map(async (found) => {
    if (found instanceof HTMLImageElement) return images.show(found);
    if (!host.wants(found)) return;
    if (found.matches('[data-math]')) return drawMaths(found, host);
    return found.matches(DIAGRAM) ? drawDiagram(found, host) : highlightCode(found, host);
  });
}

export async function checkFigures(figures: readonly Figure[]): Promise<FigureResult[]> {
  const results: FigureResult[] = [];
  // One at a time, so that the diagrams on screen never queue behind them all.
  for (const figure of figures) {
    const { kind, source } = figure;
    const error = await (kind === 'diagram' ? diagramError(source) : mathsError(source, kind === 'display_maths'));
    results.push({ figure, error });
    if (results.length % BETWEEN_PAUSES === 0) await new Promise((resume) => setTimeout(resume));
  }
  return results;
}

const BETWEEN_PAUSES = 20;
