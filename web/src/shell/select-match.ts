import { documentView } from '../session/stage';
import { BlockText } from '../view/block-text';
import type { BlockId } from '../wire';

const MOST_WAIT_MS = 3000;

/** Selects a phrase in the block that the page is going to, so that the eye finds it and `c` comments on it. */
export function selectMatch(block: BlockId, phrase: string): void {
  const stop = documentView.on('layout', attempt);
  setTimeout(stop, MOST_WAIT_MS);
  attempt();

  function attempt(): void {
    const element = documentView.blockElement(block);
    if (!element) return;
    stop();
    const match = patternOf(phrase).exec(BlockText.of(element).toString());
    if (!match) return;
    const span = { start: { block, offset: match.index }, end: { block, offset: match.index + match[0].length } };
    documentView.scrollToSpan(span);
    const range = documentView.range(span);
    documentView.element.focus({ preventScroll: true });
    if (range)
      getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  }
}

function patternOf(phrase: string): RegExp {
  return new RegExp(phrase.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s/g, '\\s'), 'iu');
}
