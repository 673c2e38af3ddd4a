// The controls, and the loop that asks the game how it stands. One request is under way at a time.

import { $, ask, count, draw, el, plural, prose } from './dom.js';
import { explain, loadCatalog } from './forms.js';
import { log } from './log.js';
import * as panels from './panels.js';

const INTERVAL = 150;
const LIVE_PANELS = ['listeners', 'waiting', 'times'];

let state = null;
let tab = 'listeners';
let skip = 0;
let commands = [];
let refusal = '';
// Nothing is drawn again under a pressed pointer, or its click would be lost.
let pressed = null;
// The frames that the slider stands for, and the one whose changes are shown.
let frames = [];
let changesOf = null;
let wake = () => {};

function order(command) {
  // Of a drag, only the latest position matters.
  commands = [...commands.filter(it => it.do !== 'seek' || command.do !== 'seek'), command];
  wake();
}

function openTab(name) {
  tab = name;
  for (const it of document.querySelectorAll('[data-tab]')) it.setAttribute('aria-selected', it.dataset.tab === name);
  for (const it of document.querySelectorAll('[data-panel]')) it.hidden = it.dataset.panel !== name;
  if (name === 'why') explain();
  wake();
}

function showStatus(kind, text, trouble) {
  $('status').className = `status ${kind}`;
  $('status').textContent = text;
  $('trouble').hidden = !trouble;
  draw('trouble', trouble, prose);
}

function showControls() {
  const isPast = state.frame < state.past.frames.at(-1);
  showStatus(state.paused ? 'warn' : 'good', isPast ? 'In the past' : state.paused ? 'Paused' : 'Live', refusal);
  draw('pause', isPast ? 'Go on from here' : state.paused ? 'Resume' : 'Pause', text => text);
  $('frame').textContent = count(state.frame);
  $('time').textContent = `${state.time.toFixed(2)} s`;
  $('count').textContent = count(state.listeners);
  $('queued').textContent = count(state.queued);
  if (pressed === $('past') || commands.length) return;
  frames = state.past.frames;
  $('past').disabled = frames.length < 2;
  $('past').max = Math.max(frames.length - 1, 0);
  $('past').value = frames.indexOf(state.frame);
}

function showBanners({ faults, past }) {
  $('faults').hidden = !faults.total;
  $('fault-count').textContent = plural(faults.total, 'fault');
  draw('last-fault', faults.rows[0]?.text ?? '', prose);
  draw('fault-list', faults.rows, rows => rows.map(it => el('li', el('b', `Frame ${count(it.frame)} `), prose(it.text))));
  $('obstacles').hidden = !past.obstacle && !past.undeclared.length;
  draw('obstacle', past.obstacle ?? `Declare ${plural(past.undeclared.length, 'thing')} as saved or transient.`, prose);
  draw('undeclared', past.undeclared, all => all.map(text => el('li', prose(text))));
}

function showPager({ total, rows, skip: first }) {
  $('range').textContent = total ? `${count(first + 1)}–${count(first + rows.length)} of ${count(total)}` : '';
  $('previous').disabled = first === 0;
  $('next').disabled = first + rows.length >= total;
}

async function refresh() {
  await loadCatalog();
  for (const command of commands.splice(0)) {
    refusal = await ask(command).then(() => '', error => error.message);
    changesOf = null;
  }
  const name = LIVE_PANELS.includes(tab) ? tab : 'none';
  const filter = `${$('category').value && `in:${$('category').value}`} ${$('filter').value}`;
  state = await ask({ do: 'look', filter, panel: { name, search: $('search').value, skip } });
  showControls();
  if (pressed && pressed !== $('past')) return;
  showBanners(state);
  draw('log', state.log, log);
  if (state.panel) draw(name, state.panel, panels[name]);
  if (name === 'listeners') showPager(state.panel);
  const wanted = state.paused ? state.frame : 'running';
  if (tab === 'changes' && changesOf !== wanted) {
    changesOf = wanted;
    draw('changes', await ask({ do: 'changes' }).catch(error => ({ error: error.message })), panels.changes);
  }
}

function turnPage(pages) {
  if (state?.panel?.page) skip = Math.max(state.panel.skip + pages * state.panel.page, 0);
  wake();
}

$('pause').onclick = () => order({ do: state?.paused ? 'resume' : 'pause' });
$('step').onclick = () => order({ do: 'step' });
$('clear').onclick = () => order({ do: 'clear_faults' });
$('past').onpointerdown = () => $('past').disabled || order({ do: 'pause' });
$('past').oninput = () => order({ do: 'seek', frame: frames[$('past').value] });
$('previous').onclick = () => turnPage(-1);
$('next').onclick = () => turnPage(1);
$('filter').oninput = $('category').onchange = () => wake();
$('search').oninput = () => {
  skip = 0;
  wake();
};
addEventListener('click', ({ target }) => {
  const { tab, message } = target.closest('button')?.dataset ?? {};
  if (message) $('why-message').value = message;
  if (tab || message) openTab(tab ?? 'why');
});
addEventListener('pointerdown', ({ target }) => (pressed = target));
for (const end of ['pointerup', 'pointercancel', 'contextmenu', 'blur']) addEventListener(end, () => (pressed = null));
addEventListener('pagehide', () => navigator.sendBeacon('command', JSON.stringify({ do: 'leave' })));

openTab(tab);
for (;;) {
  const woken = new Promise(resolve => (wake = resolve));
  const wait = await refresh().then(() => INTERVAL, error => {
    const isGone = error instanceof TypeError;
    showStatus('bad', isGone ? 'Disconnected' : 'Waiting', isGone ? 'The game has ended. A new run prints a new URL.' : error.message);
    return 1000;
  });
  await Promise.race([woken, new Promise(resolve => setTimeout(resolve, wait))]);
}
