import type { TrackedChange } from '../../wire';
import { performUndoably } from '../actions';
import { count } from '../wording';

export function decide(changes: readonly TrackedChange[], accept: boolean): void {
  const done = `${accept ? 'Accepted' : 'Rejected'} ${count(changes.length, 'change')}`;
  performUndoably({ type: 'decide', changes: changes.map(({ id }) => id), accept }, done);
}
