<script setup lang="ts">
/** An item that is about a passage, not about a comment. */
import { documentView } from '../../session/stage';
import type { Fate, Span } from '../../wire';
import BeforeAfter from './BeforeAfter.vue';
import { FINDING_NAMES } from './outcomes';

const { span = null, fate = undefined } = defineProps<{
  title: string;
  before: string;
  after: string;
  span?: Span | null;
  fate?: Fate;
}>();
</script>

<template>
  <li class="since-item" tabindex="-1">
    <div class="review-row">
      <span v-if="fate" class="badge finding" :class="fate">{{ FINDING_NAMES[fate] }}</span>
      <span class="review-aside truncated" :title>{{ title }}</span>
      <button v-if="span" type="button" class="button quiet small pushed" @click="documentView.scrollToSpan(span)">
        Show
      </button>
    </div>
    <BeforeAfter v-if="fate !== 'untouched'" :before :after :about="fate && title" />
  </li>
</template>
