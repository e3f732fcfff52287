export interface TreeRow {
  id: string;
  label: string;
  /** Counts from 1. */
  level: number;
  /** Absent for a row that cannot have children. */
  expanded?: boolean;
}
