/** Matches what the view adds to a block. Text in there is not the document's, and has no offsets. */
export const ADDED = '[data-added]';
/** Matches a formula or diagram whose picture stands in for its hidden source. */
export const FIGURE = '[data-figure]';

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function added<Made extends HTMLElement>(element: Made): Made {
  element.dataset.added = '';
  return element;
}

/** Its label is generated content, which the browser neither finds nor copies. */
export function toolButton(label: string, action: string): HTMLButtonElement {
  const button = create('button', 'tool');
  button.type = 'button';
  button.dataset.action = action;
  button.setAttribute('aria-label', label);
  return button;
}

export function wrap<Wrapper extends HTMLElement>(node: ChildNode, wrapper: Wrapper): Wrapper {
  node.replaceWith(wrapper);
  wrapper.append(node);
  return wrapper;
}

export function closest(target: EventTarget | null, selector: string): HTMLElement | null {
  const element = target instanceof Text ? target.parentElement : target;
  return element instanceof Element ? element.closest<HTMLElement>(selector) : null;
}

/** The first index at which `passes` holds, given that it holds from there on. */
export function firstPassing(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
