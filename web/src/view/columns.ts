import { added, create } from './dom';

/** The column widths that all the pieces of one table share. */
export interface Columns {
  widths: number[];
  overflows: boolean;
}

/** The columns that the browser would give these rows as one table in this box. */
export function measureColumns(rows: HTMLTableRowElement[], box: HTMLElement): Columns {
  const probe = create('table', '', ...telling(rows));
  const key = innerWidth + probe.innerHTML;
  let columns = measured.get(key);
  if (!columns) {
    box.append(probe);
    const widths = [...(probe.rows[0]?.cells ?? [])].map((cell) => cell.getBoundingClientRect().width);
    columns = { widths, overflows: probe.offsetWidth > box.clientWidth + 1 };
    probe.remove();
    if (measured.size >= REMEMBERED) measured.clear();
    measured.set(key, columns);
  }
  return columns;
}

export function setColumns(table: HTMLTableElement, { widths, overflows }: Columns): void {
  const total = widths.reduce((sum, width) => sum + width, 0);
  table.querySelector('colgroup')?.remove();
  table.style.tableLayout = 'fixed';
  table.style.minWidth = overflows ? `${Math.ceil(total + widths.length)}px` : '';
  const columns = widths.map((width) => {
    const column = document.createElement('col');
    column.style.width = `${(100 * width) / total}%`;
    return column;
  });
  table.prepend(added(create('colgroup', '', ...columns)));
}

const REMEMBERED = 100;
/** More than one, because the most characters are not always the most pixels. */
const WIDEST_CELLS = 3;

const measured = new Map<string, Columns>();

/** Copies of the header, and of each column's longest cells and longest words. Most edits change none. */
function telling([header, ...body]: HTMLTableRowElement[]): Node[] {
  if (!header) return [];
  const longestWord = (text: string): number =>
    text.split(/\s/).reduce((most, { length }) => Math.max(most, length), 0);
  const rows = Array.from({ length: 2 * WIDEST_CELLS }, () => document.createElement('tr'));
  for (let column = 0; column < header.cells.length; column++) {
    const cells = body.flatMap((row) => row.cells[column] ?? []);
    const widest = [(text: string) => text.length, longestWord].flatMap((size) =>
      cells
        .map((cell) => ({ cell, size: size(cell.textContent) }))
        .sort((a, b) => b.size - a.size)
        .slice(0, WIDEST_CELLS),
    );
    widest.forEach(({ cell }, index) => rows[index]?.append(cell.cloneNode(true)));
  }
  return [header.cloneNode(true), ...rows];
}
