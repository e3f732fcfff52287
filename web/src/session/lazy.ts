import { defineAsyncComponent, type Component } from 'vue';
import { loadPart } from './parts';

/** A component that loads on first use. */
export function lazyComponent<Loaded extends Component>(load: () => Promise<{ default: Loaded }>): Loaded {
  return defineAsyncComponent<Loaded>(() => loadPart(load));
}
