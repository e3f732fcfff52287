import type { BlockTree, Entry } from './block-tree';
import type { Fold } from './contract';

export class Folds {
  private folds: readonly Fold[] = [];
  private hidesAny = false;

  constructor(private readonly tree: BlockTree) {}

  set(folds: readonly Fold[]): void {
    this.folds = folds;
    this.apply();
  }

  /** Call after each edit too. */
  apply(): void {
    if (this.folds.length === 0 && !this.hidesAny) return;
    const hidden = new Uint8Array(this.tree.entries.length);
    for (const fold of this.folds) hidden.fill(1, ...this.rangeOf(fold));
    this.tree.entries.forEach((entry, index) => this.tree.setFolded(entry, hidden[index] === 1));
    this.hidesAny = this.folds.length > 0;
  }

  /** Drops the folds that hide a block. */
  open(entry: Entry): void {
    const index = this.tree.indexOf(entry);
    this.set(
      this.folds.filter((fold) => {
        const [from, to] = this.rangeOf(fold);
        return index < from || index >= to;
      }),
    );
  }

  private rangeOf({ after, until }: Fold): [number, number] {
    const [first, last] = [this.tree.get(after), this.tree.get(until)];
    if (!first || (until !== null && !last)) return [0, 0];
    return [this.tree.indexOf(first) + 1, last ? this.tree.indexOf(last) : this.tree.entries.length];
  }
}
