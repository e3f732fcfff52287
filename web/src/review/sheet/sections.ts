/** The sections of the text on screen, and the person's word on each. */
import { documentView } from '../../session/stage';
import { overlayRevision, sections, tracked } from '../../session/state';
import type { BlockId, Section, SectionStatus, TrackedChange } from '../../wire';
import { perform } from '../actions';

/** The innermost section that holds a block. */
export function sectionOf(block: BlockId | null | undefined): Section | undefined {
  const index = block == null ? -1 : documentView.indexOf(block);
  let [low, high] = [0, sections.value.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(sections.value[middle]) <= index) low = middle + 1;
    else high = middle;
  }
  return sections.value[low - 1];
}

/** Null sets every section. */
export function setSection(section: Section | null, status: SectionStatus): void {
  perform({ type: 'setSection', slug: section?.slug ?? null, status, revision: overlayRevision.value });
}

/** Choosing the status that a section and all its subsections have resets it. */
export function toggleSection(section: Section, status: SectionStatus): void {
  setSection(section, section.status === status && section.computed === status ? 'pending' : status);
}

/** Subsections included. */
export function trackedIn(section: Section): TrackedChange[] {
  if (tracked.value.length === 0) return [];
  const next = sections.value.slice(sections.value.indexOf(section) + 1).find(({ level }) => level <= section.level);
  const [start, end] = [startOf(section), startOf(next)];
  return tracked.value.filter(({ span }) => {
    const index = span ? documentView.indexOf(span.start.block) : -1;
    return index >= start && index < end;
  });
}

function startOf(section: Section | undefined): number {
  return section ? documentView.indexOf(section.block) : Infinity;
}
