import { BLOCK_LEVEL, isSpacing } from './block-text';
import { ADDED, FIGURE, closest } from './dom';

/**
 * The browser copies plain prose well. Where the selection holds something that the view has drawn or
 * cut up, this copies the source instead: TeX for a formula, and one table or line for its pieces.
 */
export function copyCleanly(root: HTMLElement, event: ClipboardEvent): void {
  const selection = getSelection();
  if (selection?.type !== 'Range' || closest(event.target, 'input, textarea')) return;
  const range = selection.getRangeAt(0);
  const common = closest(range.commonAncestorContainer, '*');
  if (!common || !range.intersectsNode(root)) return;
  const scope = closest(common, FIGURE) ?? (root.contains(common) ? common : root);
  const altered = [scope, ...scope.querySelectorAll(ALTERED)];
  if (!altered.some((element) => element.matches(ALTERED) && range.intersectsNode(element))) return;
  const parts: string[] = [];
  write(scope, range, parts);
  event.clipboardData?.setData('text/plain', parts.join('').replace(/^\n+|[\n\t]+$/g, ''));
  event.clipboardData?.setData('text/html', htmlOf(range, scope));
  event.preventDefault();
}

const ALTERED = `${FIGURE}, .text-run, .continues`;

function htmlOf(range: Range, scope: HTMLElement): string {
  const copy = scope.cloneNode() as HTMLElement;
  copy.append(range.cloneContents());
  for (const extra of copy.querySelectorAll(ADDED)) extra.remove();
  return copy.outerHTML;
}

function write(node: Node, range: Range, parts: string[]): void {
  if (node instanceof Text) {
    const from = node === range.startContainer ? range.startOffset : 0;
    const text = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
    if (closest(node, 'pre')) parts.push(text);
    else if (!isSpacing(node)) parts.push(text.replace(/\n/g, node.previousSibling?.nodeName === 'BR' ? '' : ' '));
  }
  if (!(node instanceof HTMLElement) || node.matches(ADDED)) return;

  const endLine = (): unknown => parts.findLast(Boolean)?.endsWith('\n') || parts.push('\n');
  if (node.matches(FIGURE)) {
    const source = node.querySelector('.source, pre')?.textContent ?? '';
    const fence = { inline: '$', display: '$$' }[node.dataset.math ?? ''] ?? '';
    parts.push(fence + source + fence);
    return;
  }
  if (node.matches(BLOCK_LEVEL) && !node.matches('.continues, .continues *, .block-group')) endLine();
  for (const child of node.childNodes) if (range.intersectsNode(child)) write(child, range, parts);
  if (node.matches('td, th')) parts.push(node.nextElementSibling ? '\t' : '\n');
  else if (node.matches('br, li, p, h1, h2, h3, h4, h5, h6')) endLine();
  if (node.matches('.block:not(.continued)')) parts.push('\n');
}
