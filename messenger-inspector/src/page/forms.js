// The two panels that begin with the choice of a message.

import { $, ask, draw, prose } from './dom.js';
import { why } from './panels.js';

let catalog = [];

export async function loadCatalog() {
  if (catalog.length) return;
  catalog = await ask({ do: 'catalog' });
  const fill = (id, names) => $(id).append(...[...new Set(names)].map(name => new Option(name)));
  fill('category', catalog.map(it => it.category).filter(Boolean));
  fill('why-message', catalog.map(it => it.name));
  fill('send-message', catalog.filter(it => it.save).map(it => it.name));
  suggestValue();
}

export async function explain() {
  const message = $('why-message').value;
  draw('why', await ask({ do: 'explain', message }).catch(error => ({ error: error.message })), why);
}

// A first guess at the JSON, from the fields as they are written in Rust.
function template({ fields, isEnum }) {
  const guesses = [[/^[uif](\d+|size)$/, 0], [/^bool$/, false], [/^String$/, ''], [/^(Id\b|ListenerId)/, '#1'], [/^Vec\b/, []]];
  const guess = type => guesses.find(([pattern]) => pattern.test(type))?.[1] ?? null;
  if (!fields.length) return null;
  if (isEnum) return fields[0][1] ? { [fields[0][0]]: null } : fields[0][0];
  if (fields[0][0] !== '0') return Object.fromEntries(fields.map(([name, type]) => [name, guess(type)]));
  return fields.length === 1 ? guess(fields[0][1]) : fields.map(([, type]) => guess(type));
}

function suggestValue() {
  const entry = catalog.find(it => it.name === $('send-message').value);
  $('send').disabled = !entry;
  const shape = entry?.fields.map(([name, type]) => `\`${name}${entry.isEnum ? '' : ': '}${type}\``).join(', ');
  const text = entry ? `${entry.summary} ${shape}` : 'Only a message with `#[message(save)]` can be sent, and this game has none.';
  $('send-shape').replaceChildren(...prose(text));
  $('send-json').value = entry ? JSON.stringify(template(entry), null, 2) : '';
}

async function send() {
  const command = { do: 'send', message: $('send-message').value, json: $('send-json').value, target: $('send-target').value };
  $('sent').replaceChildren();
  const [kind, text] = await ask(command).then(
    () => ['good', 'Queued. The next `process` delivers it.'],
    error => ['bad', error.message]);
  $('sent').className = kind;
  $('sent').replaceChildren(...prose(text));
}

$('why-message').onchange = $('why-again').onclick = explain;
$('send-message').onchange = suggestValue;
$('send').onclick = send;
