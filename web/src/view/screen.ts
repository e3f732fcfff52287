import { BlockText } from './block-text';
import { type BlockTree, type Entry, Group, type TreeNode, sumBefore } from './block-tree';
import { firstPassing } from './dom';

/**
 * Knows which blocks are near the screen. Their groups are kept awake, that is, laid out whatever the
 * browser thinks: it would decide a frame late, and until then every measurement would be wrong.
 */
export class Screen {
  near: Entry[] = [];
  /** The height of the bar that covers the top of the window. */
  readonly top = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
  private awake = new Set<Group>();

  constructor(private readonly tree: BlockTree) {}

  /** Finds the near blocks. Returns whether a group woke or fell asleep, which may move the text. */
  scan(): boolean {
    const [from, to] = [-MARGIN * innerHeight, (1 + MARGIN) * innerHeight];
    const awake = new Set<Group>();
    const near: Entry[] = [];
    let changed = false;
    const visit = (group: Group): void => {
      changed = this.wake(group) || changed;
      awake.add(group);
      const { children } = group;
      const first = firstPassing(children.length, (at) => this.rectOf(children[at] as TreeNode).bottom >= from);
      for (const child of children.slice(first)) {
        if (child.folded) continue;
        if (this.rectOf(child).top > to) break;
        if (child instanceof Group) visit(child);
        else near.push(child);
      }
    };
    visit(this.tree.root);
    for (const group of this.awake) {
      if (awake.has(group)) continue;
      group.element.classList.remove('awake');
      changed = true;
    }
    this.awake = awake;
    this.near = near;
    return changed;
  }

  onScreen(): Entry[] {
    return this.near.filter((entry) => entry.parent && this.shows(this.rectOf(entry)));
  }

  /** Passes over a block of which only a sliver is left, such as the one above a heading that was jumped to. */
  topBlock(): Entry | undefined {
    return this.near.find((entry) => this.rectOf(entry).bottom > this.top + SLIVER);
  }

  shows(rect: DOMRect): boolean {
    return rect.bottom > this.top && rect.top < innerHeight;
  }

  /** Exact, at the cost of laying out the block's group. A null offset is the whole block. */
  measure(entry: Entry, offset: number | null): DOMRect {
    for (let group = entry.parent; group; group = group.parent) this.wake(group);
    return offset === null ? this.rectOf(entry) : BlockText.of(this.tree.elementOf(entry)).rectAt(offset);
  }

  /** From the top of the document. Lays out nothing: inside a sleeping group, it is an estimate. */
  estimateTop(entry: Entry, offset: number): number {
    const origin = this.rectOf(this.tree.root).top;
    let asleep: Group | undefined;
    let above = 0;
    for (let node: TreeNode = entry, sum = 0; node.parent; node = node.parent) {
      sum += sumBefore(node, 'height');
      if (!this.awake.has(node.parent)) [asleep, above] = [node.parent, sum];
    }
    if (!asleep) return this.measure(entry, entry.folded ? null : offset).top - origin;
    const { top, height } = this.rectOf(asleep);
    above += entry.height * Math.min(1, offset / entry.weight);
    return top - origin + (height * above) / Math.max(1, asleep.height);
  }

  private wake(group: Group): boolean {
    this.tree.fill(group);
    if (this.awake.has(group)) return false;
    this.awake.add(group);
    if (group.parent) group.element.classList.add('awake');
    return true;
  }

  private rectOf(node: TreeNode): DOMRect {
    return (node instanceof Group ? node.element : this.tree.elementOf(node)).getBoundingClientRect();
  }
}

/** In heights of the window, on each side of it. */
const MARGIN = 0.75;
const SLIVER = 8;
