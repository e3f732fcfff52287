export interface Picture {
  svg: string;
  width: number;
}

/**
 * Shows Mermaid's SVG in a shadow tree, where its ids and styles cannot touch the page. Mermaid
 * sanitises too; this also removes whatever could fetch or navigate, since a diagram sets its own styles.
 */
export function showPicture(holder: HTMLElement, { svg }: Picture): void {
  const template = document.createElement('template');
  template.innerHTML = svg;
  for (const element of template.content.querySelectorAll('*')) {
    if (element.matches('script, image, img, foreignObject, feImage, animate, set')) element.remove();
    if (element.matches('style') && FETCHES.test(element.textContent)) element.remove();
    for (const { name, value } of [...element.attributes]) {
      const leadsAway = name.endsWith('href') && !value.startsWith('#');
      if (leadsAway || name.startsWith('on') || FETCHES.test(value)) element.removeAttribute(name);
    }
  }
  const drawing = template.content.querySelector('svg');
  drawing?.style.setProperty('max-width', 'none');
  drawing?.style.setProperty('display', 'block');
  if (drawing && !drawing.querySelector(':scope > title')) drawing.setAttribute('aria-label', 'Diagram');
  (holder.shadowRoot ?? holder.attachShadow({ mode: 'open' })).replaceChildren(template.content);
}

/** A backslash could spell any of the others. */
const FETCHES = /url\((?!\s*["']?#)|image-set\(|src\(|@import|\\/i;
