// Talking to the game, and making elements. The game's text only ever becomes text nodes, never markup.

export const $ = id => document.getElementById(id);

export async function ask(command) {
  const response = await fetch('command', { method: 'POST', body: JSON.stringify(command) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// `kind` is a tag and its classes, such as 'span.dim'. Children that are null, false or '' are left out.
export function el(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(child => child || child === 0));
  return element;
}

const drawn = new Map();

// Draws again only if the data has changed, so that a selection or the focus lasts in a paused game.
export function draw(id, data, make) {
  const text = JSON.stringify(data);
  if (drawn.get(id) === text) return;
  drawn.set(id, text);
  $(id).replaceChildren(...[make(data)].flat(2).filter(Boolean));
}

export function indented(element, depth) {
  element.style.setProperty('--depth', Math.min(depth, 12));
  return element;
}

export function meter(share) {
  const fill = el('i');
  fill.style.width = `${share * 100}%`;
  return el('span.meter', fill);
}

// A button that explains the message.
export function messageName(name) {
  const dot = name.lastIndexOf('.') + 1;
  const button = el('button.name', el('span.dim', name.slice(0, dot)), name.slice(dot));
  button.dataset.message = name;
  button.title = 'Who hears this?';
  return button;
}

// Colours the texts and numbers in a value.
export function value(text) {
  const pieces = text.split(/("(?:[^"\\]|\\.)*"|'[^']*'|(?<![\w#])-?\d+(?:\.\d+)?(?:e-?\d+)?)/);
  const plain = piece => piece.replace(/([:,])(?![ :])/g, '$1 ');
  return el('code', pieces.map((it, at) => (at % 2 ? el(/^['"]/.test(it) ? 'span.text' : 'span.number', it) : plain(it))));
}

// Sets what a sentence has between backticks as code.
export const prose = text => text.split('`').map((piece, at) => (at % 2 ? el('code', piece) : piece));

export const count = number => number.toLocaleString('en');
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
export const empty = text => el('p.empty', prose(text));
export const more = ({ total, rows }) => total > rows.length && el('p.more', `and ${count(total - rows.length)} more`);

export function duration(seconds) {
  if (seconds > 1e18) return 'never';
  if (seconds >= 1 || seconds === 0) return `${seconds.toFixed(2)} s`;
  return seconds >= 1e-3 ? `${(seconds * 1e3).toFixed(1)} ms` : `${(seconds * 1e6).toFixed(1)} µs`;
}
