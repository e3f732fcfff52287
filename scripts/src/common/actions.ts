import type { Action, ByteRange } from '../../../web/src/wire';

/** On a range of the source, or else on the whole document. */
export function comment(text: string, range?: ByteRange): Action {
  const target = range ? ({ type: 'source', range } as const) : ({ type: 'document' } as const);
  return { type: 'comment', target, comment: text, tag: 'question', suggestion: null, draft: null };
}

export function requestChanges(note: string): Action {
  return { type: 'verdict', outcome: 'request_changes', note, revision: null, draft: null };
}
