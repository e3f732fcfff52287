import type { DocumentView } from './contract';
import { View } from './document-view';
import './styles/blocks.css';
import './styles/prose.css';
import './styles/boxes.css';
import './styles/syntax.css';
import './styles/marks.css';

export type * from './contract';

export function createDocumentView(element: HTMLElement): DocumentView {
  return new View(element);
}
