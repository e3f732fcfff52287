import { computed, ref, watchEffect, type Ref } from 'vue';

// These two widths are also in styles/page.css.
export const sidebarIsDrawer = matches('(width < 78rem)');
export const railIsDrawer = matches('(width < 65rem)');

/** Whether each drawer is out. They mean nothing in a wide window. */
export const sidebarOpen = drawer('sidebar');
export const railOpen = drawer('rail');
export const drawerIsOut = computed(
  () => (sidebarIsDrawer.value && sidebarOpen.value) || (railIsDrawer.value && railOpen.value),
);

function matches(query: string): Readonly<Ref<boolean>> {
  const list = matchMedia(query);
  const matching = ref(list.matches);
  list.addEventListener('change', () => (matching.value = list.matches));
  return matching;
}

function drawer(id: string): Ref<boolean> {
  const open = ref(false);
  // At once, so that a field inside can take the focus in the same tick.
  watchEffect(() => document.getElementById(id)?.classList.toggle('open', open.value), { flush: 'sync' });
  return open;
}
