import '../styles/controls.css';
import { createApp } from 'vue';
import App from '../App.vue';
import { startDelivering } from '../session/events';
import { reportPresence } from '../session/presence';
import { checkFiguresWhenIdle } from './figure-checks';
import icon from './icon.svg?inline';
import { startNavigation } from './navigation';

export function startShell(): void {
  document.querySelector('link[rel=icon]')?.setAttribute('href', icon);
  reportPresence();
  startNavigation();
  checkFiguresWhenIdle();
  startDelivering();
  createApp(App).mount('#app');
}
