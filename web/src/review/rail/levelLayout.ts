/** Lays out the cards near the screen beside their text. The rest are not drawn at all. */
import { computed, onScopeDispose, shallowReactive, type ComputedRef, type Directive } from 'vue';
import { documentView } from '../../session/stage';
import { followLayout, readingTop } from '../geometry';
import { activeCard, cards, rail, threadsBeingWritten, type Card } from './cards';
import { stack, type Row, type Slot } from './stack';

export interface PlacedCard extends Row {
  card: Card;
  wanted: number;
}

/** Each card's element takes `vMeasured`. */
export function useLevelLayout(): { placed: ComputedRef<PlacedCard[]>; vMeasured: Directive<HTMLElement> } {
  const heights = shallowReactive(new Map<string, number>());
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (contentRect.height > 0) heights.set(target.getAttribute('data-card') ?? '', contentRect.height);
    }
  });
  onScopeDispose(() => observer.disconnect());

  const placed = computed<PlacedCard[]>((before = []) => {
    if (cards.value.length === 0) return before.length ? [] : before;
    followLayout();
    const slots = nearSlots(new Map(before.map(({ id, wanted }) => [id, wanted])), heights);
    const byId = new Map(slots.map((slot) => [slot.id, slot]));
    return stack(slots, activeCard.value, HEADER_HEIGHT).flatMap((row) => {
      const slot = byId.get(row.id);
      return slot ? [{ ...row, card: slot.card, wanted: slot.wanted }] : [];
    });
  });

  return {
    placed,
    vMeasured: {
      mounted: (element) => observer.observe(element),
      beforeUnmount: (element) => observer.unobserve(element),
    },
  };
}

const HEADER_HEIGHT = 44;
const USUAL_HEIGHT = 110;
/** Brings a card's first line, rather than its edge, level with the text. */
const LIFT = 10;

function nearSlots(wantedBefore: Map<string, number>, heights: Map<string, number>): (Slot & { card: Card })[] {
  const near = new Set(documentView.nearBlocks());
  const origin = documentView.element.getBoundingClientRect().top - (rail()?.getBoundingClientRect().top ?? 0);
  const screenTop = origin + readingTop();

  const wantedBy = ({ id, span, draft }: Card, pinned: boolean): number | undefined => {
    if (!span) {
      // A draft with no text to stand beside stays with the person who is typing it.
      if (draft) return nearScreen(wantedBefore.get(id), screenTop) ?? Math.max(0, screenTop) + HEADER_HEIGHT;
      return pinned || screenTop < 2 * innerHeight ? HEADER_HEIGHT : undefined;
    }
    // Between a save and its overlay, the card of an edited block stays where it was.
    const awaited = wantedBefore.has(id) && documentView.indexOf(span.start.block) < 0;
    if (!pinned && !awaited && !near.has(span.start.block)) return undefined;
    const top = documentView.top(span);
    if (top !== null) return origin + top - LIFT;
    return pinned || awaited ? (wantedBefore.get(id) ?? HEADER_HEIGHT) : undefined;
  };

  const slots: (Slot & { card: Card })[] = [];
  const [active, beingWritten] = [activeCard.value, threadsBeingWritten.value];
  for (const card of cards.value) {
    const { id } = card;
    const pinned = card.draft !== undefined || id === active || beingWritten.has(id);
    const wanted = wantedBy(card, pinned);
    if (wanted !== undefined) slots.push({ id, card, wanted, pinned, height: heights.get(id) ?? USUAL_HEIGHT });
  }
  return slots.sort((a, b) => a.wanted - b.wanted);
}

function nearScreen(top: number | undefined, screenTop: number): number | undefined {
  return top !== undefined && top > screenTop - USUAL_HEIGHT && top < screenTop + innerHeight ? top : undefined;
}
