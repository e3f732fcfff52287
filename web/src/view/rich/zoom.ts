import { scrollsSideways } from '../block-element';
import { create } from '../dom';
import { type Picture, showPicture } from './picture';
import '../styles/zoom.css';

/** Fills the window with a diagram. The wheel with Ctrl, `+` and `-` zoom; dragging and the arrows pan. */
export function openZoom(picture: Picture): void {
  const holder = document.createElement('div');
  showPicture(holder, picture);
  const canvas = create('div', 'zoom-canvas', holder);
  scrollsSideways(canvas, 'Diagram');
  canvas.autofocus = true;

  let scale = 1;
  const zoomTo = (wanted: number, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2): void => {
    const before = holder.getBoundingClientRect();
    scale = Math.min(LARGEST, Math.max(SMALLEST, wanted));
    holder.style.width = `${picture.width * scale}px`;
    const after = holder.getBoundingClientRect();
    const growth = after.width / before.width;
    canvas.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  };
  const fit = (): void => {
    const { width, height } = holder.getBoundingClientRect();
    const room = Math.min((canvas.clientWidth - MARGIN) / width, (canvas.clientHeight - MARGIN) / height);
    zoomTo(Math.min(LARGEST_FIT, (width / picture.width) * room));
  };
  const keys: Record<string, () => void> = {
    '-': () => zoomTo(scale / STEP),
    '+': () => zoomTo(scale * STEP),
    '=': () => zoomTo(scale * STEP),
    '0': fit,
  };

  const controls = create(
    'div',
    'zoom-controls card floating',
    button('Zoom out', () => zoomTo(scale / STEP)),
    button('Zoom in', () => zoomTo(scale * STEP)),
    button('Fit', fit),
    button('Close', () => dialog.close()),
  );
  const dialog = create('dialog', 'zoom', canvas, controls);
  dialog.setAttribute('aria-label', 'Diagram');
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => {
    event.stopPropagation();
    if (!event.ctrlKey && !event.metaKey) keys[event.key]?.();
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(scale * STEP ** -Math.max(-1, Math.min(1, event.deltaY / 30)), event.clientX, event.clientY);
  };
  canvas.onpointermove = (event) => {
    if (event.buttons === 1 && event.pointerType === 'mouse') canvas.scrollBy(-event.movementX, -event.movementY);
  };
  document.body.append(dialog);
  dialog.showModal();
  holder.style.width = `${picture.width}px`;
  fit();
}

const STEP = 1.25;
const [SMALLEST, LARGEST, LARGEST_FIT] = [0.1, 8, 2];
const MARGIN = 128;

function button(label: string, act: () => void): HTMLButtonElement {
  const made = create('button', 'button quiet', label);
  made.onclick = act;
  return made;
}
