/**
 * Folds away the sections that need no second reading. Which ones is decided when folding starts. After
 * that, folds only open, so that no text vanishes under the reader.
 */
import { computed, onScopeDispose, shallowRef, watch, watchEffect, type ComputedRef } from 'vue';
import { documentView } from '../../session/stage';
import { sections, tracked } from '../../session/state';
import { load, save } from '../../session/storage';
import type { Fold } from '../../view';
import type { Section } from '../../wire';
import { openDrafts } from '../drafts/drafts';
import { sectionOf } from '../sheet/sections';
import { openThreads, placementById } from '../threads/threads';
import { roundKey } from './panel';

/** Folded sections in a row. The heading of the first stays. */
export interface Run extends Fold {
  sections: Section[];
}

export interface Folds {
  foldable: ComputedRef<Section[]>;
  runs: ComputedRef<Run[]>;
  foldAll(): void;
  unfold(opened: readonly Section[]): void;
}

export function useFolds(): Folds {
  const folded = shallowRef(new Set<string>());
  const foldable = computed(() => {
    const spans = [
      ...[...openThreads.value, ...openDrafts.value].map(({ id }) => placementById.value.get(id)),
      ...tracked.value,
    ];
    const busy = new Set(
      spans.flatMap((item) => [sectionOf(item?.span?.start.block), sectionOf(item?.span?.end.block)]),
    );
    return sections.value.filter(
      (section) =>
        !busy.has(section) &&
        (section.status === 'approved' || (section.status === 'pending' && !section.changedSinceReview)),
    );
  });
  const runs = computed(() => runsOf(sections.value, folded.value));

  const keep = (slugs: string[]): void => void (folded.value = new Set(slugs));
  const foldAll = (): void => keep(foldable.value.map(({ slug }) => slug));
  const unfold = (opened: readonly Section[]): void => {
    const slugs = new Set(opened.map(({ slug }) => slug));
    keep([...folded.value].filter((slug) => !slugs.has(slug)));
  };

  const memory = `folds:${roundKey.value}`;
  const remembered = load<string[]>(sessionStorage, memory);
  if (remembered) keep(remembered);
  else foldAll();
  watch(foldable, (now) => keep(now.map(({ slug }) => slug).filter((slug) => folded.value.has(slug))), {
    immediate: true,
  });
  watchEffect(() => save(sessionStorage, memory, [...folded.value]));
  watchEffect(() => documentView.setFolds(runs.value.map(({ after, until }) => ({ after, until }))));
  onScopeDispose(() => documentView.setFolds([]));
  onScopeDispose(
    documentView.on('unfold', (block) => {
      const section = sectionOf(block);
      unfold(runs.value.find((run) => section && run.sections.includes(section))?.sections ?? []);
    }),
  );
  return { foldable, runs, foldAll, unfold };
}

function runsOf(all: readonly Section[], folded: Set<string>): Run[] {
  // The headings above a section that shows stay too, so that the reader knows where it belongs.
  const parents = new Set<Section>();
  let level = 0;
  for (const section of all.toReversed()) {
    if (!folded.has(section.slug)) level = section.level;
    else if (section.level < level) {
      parents.add(section);
      level = section.level;
    }
  }

  const runs: Run[] = [];
  all.forEach((section, at) => {
    if (!folded.has(section.slug)) return;
    const until = all[at + 1]?.block ?? null;
    const run = runs.at(-1);
    const first = run?.sections[0];
    // A run stays among the siblings of its first section, or it would hide a heading that outranks its own.
    if (run?.until === section.block && first && !parents.has(section) && section.level >= first.level) {
      run.sections.push(section);
      run.until = until;
    } else {
      runs.push({ after: section.block, until, sections: [section] });
    }
  });
  return runs.filter(
    ({ after, until }) => until === null || documentView.indexOf(until) > documentView.indexOf(after) + 1,
  );
}
