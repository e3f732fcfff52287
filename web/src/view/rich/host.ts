/** What the enhancements need from the view. */
export interface Host {
  /** The hub is connected and the element is near the screen, or is being printed. */
  wants(element: Element): boolean;
  /** For a piece of a code block: the text around it, and where it starts in that. */
  codeAround(code: Element): { text: string; from: number } | undefined;
  /** Changes the block around an element before the next paint, keeping the reader's place and selection. */
  alter(element: Element, change: () => void): void;
}
