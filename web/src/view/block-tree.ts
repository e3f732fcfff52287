import type { Block, BlockId } from '../wire';

/** A block in the view. Its element is built when first needed. */
export class Entry {
  readonly id: BlockId;
  readonly html: string;
  continues: boolean;
  parent: Group | null = null;
  element: HTMLElement | null = null;
  folded = false;
  /** It has been near the screen, so it may hold something of the reader's. */
  visited = false;
  readonly count = 1;
  readonly weight: number;
  private readonly fullHeight: number;

  constructor(block: Block) {
    this.id = block.id;
    this.html = block.html;
    this.continues = block.continues;
    this.weight = block.html.length + BLOCK_WEIGHT;
    this.fullHeight = estimateHeight(block.html);
  }

  get height(): number {
    return this.folded ? 0 : this.fullHeight;
  }
}

/** A run of blocks that the browser skips as one while it is far from the screen. */
export class Group {
  parent: Group | null = null;
  children: TreeNode[] = [];
  count = 0;
  weight = 0;
  /** An estimate, which stands in until the group has been laid out. */
  height = 0;

  constructor(
    readonly level: number,
    readonly element: HTMLElement,
  ) {}

  get folded(): boolean {
    return this.height === 0;
  }
}

export type TreeNode = Entry | Group;

/**
 * The blocks in order, in nested groups, so that an edit lays out one small group. Groups are never
 * split or merged: moving an element would drop the selection, focus and scrolling inside it.
 */
export class BlockTree {
  readonly root: Group;
  entries: Entry[] = [];
  /** Changes whenever indices do. */
  version = 0;
  private readonly byId = new Map<BlockId, Entry>();
  /** Groups with children that are not in the DOM yet. */
  private readonly unfilled = new Set<Group>();
  private readonly resized = new Set<Group>();

  constructor(
    element: HTMLElement,
    private readonly build: (entry: Entry) => HTMLElement,
  ) {
    this.root = new Group(CAPACITY.length, element);
  }

  get(id: BlockId | null | undefined): Entry | undefined {
    return id === null || id === undefined ? undefined : this.byId.get(id);
  }

  /** The block that holds a DOM node. */
  around(node: EventTarget | null): Entry | undefined {
    const element = node instanceof Text ? node.parentElement : node;
    if (!(element instanceof Element)) return undefined;
    return this.get(Number(element.closest<HTMLElement>('[data-block]')?.dataset.block));
  }

  indexOf(entry: Entry): number {
    let index = 0;
    for (let node: TreeNode = entry; node.parent; node = node.parent) {
      index += sumBefore(node, 'count');
    }
    return index;
  }

  /** Puts the block in the DOM if it is not there yet. */
  elementOf(entry: Entry): HTMLElement {
    for (let group = entry.parent; group; group = group.parent) this.fill(group);
    return (entry.element ??= this.build(entry));
  }

  /** Returns the entries that it took out. */
  splice(at: number, remove: number, inserted: Entry[]): Entry[] {
    const removed = this.entries.slice(at, at + remove);
    if (inserted.length > 0) this.insert(at, remove > 0, inserted);
    for (const entry of removed) {
      this.detach(entry);
      if (this.byId.get(entry.id) === entry) this.byId.delete(entry.id);
    }
    for (const entry of inserted) this.byId.set(entry.id, entry);
    this.entries = spliced(this.entries, at, remove, inserted);
    this.version++;
    return removed;
  }

  clear(): void {
    this.root.element.replaceChildren();
    Object.assign(this.root, { children: [], count: 0, weight: 0, height: 0 });
    this.entries = [];
    this.version++;
    this.byId.clear();
    this.unfilled.clear();
    this.resized.clear();
  }

  setFolded(entry: Entry, folded: boolean): void {
    if (entry.folded === folded) return;
    this.account(entry, -1);
    entry.folded = folded;
    this.account(entry, 1);
    if (entry.element) hideIfFolded(entry, entry.element);
  }

  /** Tells the browser how tall the groups that changed probably are. */
  publishHeights(): void {
    for (const group of this.resized) {
      if (!group.parent) continue;
      group.element.style.setProperty('contain-intrinsic-height', `auto ${group.height}px`);
      hideIfFolded(group, group.element);
    }
    this.resized.clear();
  }

  fill(group: Group): void {
    if (!this.unfilled.delete(group)) return;
    let next: HTMLElement | null = null;
    for (const child of group.children.toReversed()) {
      const element = child instanceof Group ? child.element : (child.element ??= this.build(child));
      if (element.parentNode !== group.element) {
        hideIfFolded(child, element);
        group.element.insertBefore(element, next);
      }
      next = element;
    }
  }

  /** Fills groups until the time is up. Returns whether all are filled. */
  fillFor(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    for (const group of this.unfilled) {
      if (performance.now() > deadline) return false;
      this.fill(group);
    }
    return true;
  }

  private insert(at: number, replaces: boolean, entries: Entry[]): void {
    const follows = !replaces && at > 0;
    const neighbour = this.entries[follows ? at - 1 : at];
    let parent = neighbour?.parent ?? this.root;
    let index = neighbour ? parent.children.indexOf(neighbour) + Number(follows) : 0;

    const weight = entries.reduce((sum, entry) => sum + entry.weight, 0);
    const fits = (group: Group): boolean => group.weight + weight <= SLACK * capacityAt(group.level);
    while (parent.parent && !fits(parent) && (index === 0 || index === parent.children.length)) {
      index = parent.parent.children.indexOf(parent) + Number(index > 0);
      parent = parent.parent;
    }

    let nodes: TreeNode[] = entries;
    for (let level = 0; level < CAPACITY.length; level++) {
      const hasRoom = level === 0 ? fits(parent) : weight <= capacityAt(level);
      if (parent.level <= level && hasRoom) break;
      nodes = this.grouped(nodes, level);
    }
    this.adopt(parent, index, nodes);
  }

  private grouped(nodes: TreeNode[], level: number): Group[] {
    const groups: Group[] = [];
    for (const node of nodes) {
      let group = groups.at(-1);
      if (!group || group.weight + node.weight > capacityAt(level)) {
        group = new Group(level, document.createElement('div'));
        group.element.className = 'block-group';
        groups.push(group);
      }
      this.adopt(group, group.children.length, [node]);
    }
    return groups;
  }

  private adopt(parent: Group, index: number, nodes: TreeNode[]): void {
    parent.children.splice(index, 0, ...nodes);
    for (const node of nodes) {
      node.parent = parent;
      this.account(node, 1);
    }
    this.unfilled.add(parent);
  }

  private detach(node: TreeNode): void {
    const parent = node.parent;
    if (!parent) return;
    this.account(node, -1);
    parent.children.splice(parent.children.indexOf(node), 1);
    node.parent = null;
    node.element?.remove();
    if (parent.children.length === 0) this.detach(parent);
  }

  private account(node: TreeNode, sign: 1 | -1): void {
    for (let group = node.parent; group; group = group.parent) {
      group.count += sign * node.count;
      group.weight += sign * node.weight;
      group.height += sign * node.height;
      this.resized.add(group);
    }
  }
}

/** Sums a measure over the siblings that come before a node. */
export function sumBefore(node: TreeNode, measure: 'count' | 'height'): number {
  let sum = 0;
  for (const sibling of node.parent?.children ?? []) {
    if (sibling === node) break;
    sum += sibling[measure];
  }
  return sum;
}

/** In place where it can be; a long list would overflow the stack as arguments. */
export function spliced<Item>(list: Item[], at: number, remove: number, inserted: Item[]): Item[] {
  if (inserted.length > 1000) return list.slice(0, at).concat(inserted, list.slice(at + remove));
  list.splice(at, remove, ...inserted);
  return list;
}

/** Characters of HTML in a group of each level: about two screens, and about sixty. */
const CAPACITY = [4_000, 128_000];
/** How far edits may grow a group past its capacity. */
const SLACK = 1.5;
/** What a block costs besides its text. */
const BLOCK_WEIGHT = 60;

function capacityAt(level: number): number {
  return CAPACITY[level] ?? Infinity;
}

function hideIfFolded(node: TreeNode, element: HTMLElement): void {
  if (node.folded) element.setAttribute('hidden', 'until-found');
  else element.removeAttribute('hidden');
}

/** Whole pixels, so that sums stay exact. */
function estimateHeight(html: string): number {
  if (html.startsWith('<pre')) return 44 + 20 * occurrences(html, '\n');
  if (html.startsWith('<table')) return 20 + 36 * occurrences(html, '<tr');
  if (html.startsWith('<h')) return 64;
  return 15 + 28 * Math.max(Math.ceil(html.length / 80), occurrences(html, '<li'));
}

function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}
