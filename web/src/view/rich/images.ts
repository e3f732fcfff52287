import { isExternal } from '../block-element';
import { added, create } from '../dom';

/** Gives images their `src`. The hub sends none, so that nothing is fetched that was not allowed here. */
export class Images {
  path = '';
  key: string | null = null;
  loadRemote = false;
  private readonly allowed = new Set<string>();
  private readonly versions = new Map<string, number>();
  private opened = 0;
  private clock = 0;

  /** Its images may have changed while another document was on screen. */
  open(path: string): void {
    this.path = path;
    this.versions.clear();
    this.opened = ++this.clock;
  }

  changed(src: string): void {
    this.versions.set(src, ++this.clock);
  }

  allow(src: string): void {
    this.allowed.add(src);
  }

  /** Resolves once the image has loaded or failed. */
  async show(image: HTMLImageElement): Promise<void> {
    const src = image.dataset.src ?? '';
    const isRemote = isExternal(src) && !/^(data|file):/i.test(src);
    if (isRemote && !this.loadRemote && !this.allowed.has(src)) return standIn(image, offer(image, src));
    const url = isRemote || src.startsWith('data:image/') ? src : this.localUrl(src);
    if (url === null || url === image.getAttribute('src')) return;
    if (isRemote) standIn(image, null);
    image.referrerPolicy = 'no-referrer';
    image.src = url;
    image.onload = () => standIn(image, null);
    image.onerror = () => standIn(image, () => note('span', `Image not found: ${image.alt || src}`, src));
    await image.decode().catch(() => undefined);
  }

  private localUrl(src: string): string | null {
    if (this.key === null) return null;
    const v = String(this.versions.get(src) ?? this.opened);
    return `/image?${new URLSearchParams({ doc: this.path, src, key: this.key, v })}`;
  }
}

const standIns = new WeakMap<HTMLImageElement, HTMLElement>();

/** Shows something in the image's place, or with null, the image again. */
function standIn(image: HTMLImageElement, make: (() => HTMLElement) | null): void {
  if (image.hidden === (make !== null)) return;
  image.hidden = make !== null;
  standIns.get(image)?.remove();
  if (!make) return;
  const element = make();
  standIns.set(image, element);
  // Outside a link, so that a click on it does one thing.
  (image.closest('a') ?? image).before(element);
  image.closest('a')?.setAttribute('aria-label', image.closest('a')?.textContent.trim() || image.alt || 'Image');
}

function offer(image: HTMLImageElement, src: string): () => HTMLElement {
  return () => {
    const host = URL.parse(src, location.href)?.host || 'another site';
    const button = note('button', `Load ${image.alt ? `“${image.alt}”` : 'image'} from ${host}`, src);
    Object.assign(button.dataset, { action: 'load-image', src });
    return button;
  };
}

function note(tag: 'span' | 'button', label: string, src: string): HTMLElement {
  const element = added(create(tag, 'image-note', label.slice(0, 200)));
  element.title = src.slice(0, 500);
  return element;
}
