import type { Block, BlockId, Splice } from '../wire';

/** Fills in the blocks that came as an edit of another. Call it before any of the splices is applied. */
export function completeBlocks(splices: readonly Splice<Block>[], htmlOf: (id: BlockId) => string | undefined): void {
  for (const block of splices.flatMap(({ insert }) => insert)) {
    if (!block.like) continue;
    const { block: id, head, tail } = block.like;
    const old = htmlOf(id);
    if (old === undefined) throw new Error(`A patch edits block ${id}, which the page does not have`);
    block.html = old.slice(0, head) + block.html + old.slice(old.length - tail);
  }
}
