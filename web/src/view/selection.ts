import type { RevisionId } from '../wire';
import { BlockText, type Boundary, type Side } from './block-text';
import type { BlockTree, Entry } from './block-tree';
import type { Selected } from './contract';
import { type Edit, mapOffset } from './edit';

export interface Spot {
  entry: Entry;
  offset: number;
}

/** The ends of the part of the browser's selection that lies in the document. */
export function selectedSpots(tree: BlockTree): [Spot, Spot] | null {
  const selection = getSelection();
  if (selection?.type !== 'Range') return null;
  const range = selection.getRangeAt(0);
  if (!range.intersectsNode(tree.root.element)) return null;
  const start = spotAt(tree, [range.startContainer, range.startOffset], 'start');
  const end = spotAt(tree, [range.endContainer, range.endOffset], 'end');
  return start && end ? [start, end] : null;
}

/** Drops white space at both ends, such as the start of the next block that a triple click takes in. */
export function describe(tree: BlockTree, revision: RevisionId, start: Spot, end: Spot): Selected | null {
  const firstIndex = tree.indexOf(start.entry);
  const parts = tree.entries.slice(firstIndex, tree.indexOf(end.entry) + 1).map((entry, at) => {
    const from = entry === start.entry ? start.offset : 0;
    const text = textOf(tree, entry).slice(from, entry === end.entry ? end.offset : undefined);
    return { block: entry.id, index: firstIndex + at, from, text };
  });
  const worded = parts.filter(({ text }) => /\S/.test(text));
  // A picture or a rule has no words, but can still be commented on as a block.
  const wordless = start.entry === end.entry && !/\S/.test(textOf(tree, start.entry));
  const [first, last] = wordless ? [parts[0], parts[0]] : [worded[0], worded.at(-1)];
  if (!first || !last) return null;
  const from = wordless ? 0 : first.from + first.text.search(/\S/);
  const to = last.from + (wordless ? last.text : last.text.trimEnd()).length;
  return {
    span: { start: { block: first.block, offset: from }, end: { block: last.block, offset: to } },
    selection: {
      revision,
      start: { index: first.index, offset: from },
      end: { index: last.index, offset: to },
      quote: worded.map(({ text }) => text.trim()).join('\n'),
    },
  };
}

/**
 * Call before blocks are replaced or their text nodes rebuilt, and the result afterwards. The
 * selection is touched only if one of its ends was lost.
 */
export function keepSelection(tree: BlockTree): (edit?: Edit) => void {
  const selection = getSelection();
  if (selection?.type !== 'Range' || !tree.around(selection.anchorNode)) return () => undefined;
  const range = selection.getRangeAt(0);
  const backward = selection.anchorNode === range.endContainer && selection.anchorOffset === range.endOffset;
  const nodes = [range.startContainer, range.endContainer];
  const spots = selectedSpots(tree);
  spots?.forEach(({ entry }) => (entry.visited = true));
  return (edit) => {
    const isIntact = (spot: Spot, at: number): boolean => !!spot.entry.parent && !!nodes[at]?.isConnected;
    if (!spots || spots.every(isIntact)) return;
    const [start, end] = spots.map(({ entry, offset }, at) => {
      const successor = edit ? edit.successor(entry) : entry;
      if (!successor) return undefined;
      const mapped = mapOffset(textOf(tree, entry), textOf(tree, successor), offset - at) + at;
      return BlockText.of(tree.elementOf(successor)).boundary(mapped, at ? 'end' : 'start');
    });
    if (!start || !end) return;
    if (backward) selection.setBaseAndExtent(...end, ...start);
    else selection.setBaseAndExtent(...start, ...end);
  };
}

function textOf(tree: BlockTree, entry: Entry): string {
  return BlockText.of(tree.elementOf(entry)).toString();
}

function spotAt(tree: BlockTree, boundary: Boundary, side: Side): Spot | undefined {
  const [node, offset] = boundary;
  const inside = tree.around(node);
  if (inside) return { entry: inside, offset: BlockText.of(tree.elementOf(inside)).offsetOf(boundary, side) };

  const edge = (entry: Entry | undefined, at: number): Spot | undefined => entry && { entry, offset: at };
  if (!tree.root.element.contains(node)) {
    return side === 'start' ? edge(tree.entries[0], 0) : edge(tree.entries.at(-1), Infinity);
  }
  // Between blocks or groups.
  const next = node.childNodes[offset];
  let found: Node | null = next ?? node;
  while (found && !tree.around(found)) found = next ? found.firstChild : found.lastChild;
  return edge(tree.around(found), next ? 0 : Infinity);
}
