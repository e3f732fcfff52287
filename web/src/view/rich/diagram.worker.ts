import mermaid, { MermaidError } from 'mermaid';
import type { DiagramJob } from './diagrams';

self.onmessage = async ({ data: { source, dark } }: MessageEvent<DiagramJob>) => {
  try {
    const { svg, width } = await mermaid.render('diagram', source, {
      // A Gantt chart is otherwise drawn twice as wide as the sheet.
      config: { securityLevel: 'strict', theme: dark ? 'dark' : undefined, gantt: { useWidth: 680 } },
    });
    self.postMessage({ value: { svg, width } });
  } catch (error) {
    self.postMessage(complaint(error));
  }
};

/** Null where the fault is not the diagram's: a part of Mermaid could not be fetched. */
function complaint(error: unknown): { error: string } | null {
  const message = error instanceof Error ? error.message : String(error);
  if (/dynamically imported module|module script failed/i.test(message)) return null;
  const isUnknown = error instanceof MermaidError && error.code === 'UNSUPPORTED_DIAGRAM';
  return { error: isUnknown ? 'The first line does not name a kind of diagram that Mermaid knows.' : message };
}
