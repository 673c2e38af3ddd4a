// The messages: the newest frame first, and in each frame every message beneath its cause.

import { count, el, empty, indented, messageName, value } from './dom.js';

const WAYS = { Nested: 'nested', Queue: 'queued', Timer: 'timer', Replay: 'replayed' };

export function log(frames) {
  if (!frames.length) return empty('No messages yet, or none that pass the filter.');
  return frames.map(frame => el('div.frame',
    el('h3', `Frame ${count(frame.frame)}`, el('span.dim', `${frame.time.toFixed(2)} s`)),
    tree(frame.rows),
    frame.more > 0 && el('p.more', `and ${count(frame.more)} more, which a filter can find`),
    frame.skipped > 0 && el('p.more', `and ${count(frame.skipped)} that were past the limit for one frame`)));
}

function tree(rows) {
  const effects = new Map(rows.map(row => [row.number, []]));
  const roots = [];
  for (const row of rows) (effects.get(row.cause) ?? roots).push(row);
  const branch = (row, depth) => [delivery(row, depth), ...effects.get(row.number).flatMap(it => branch(it, depth + 1))];
  return roots.flatMap(row => branch(row, 0));
}

function delivery(row, depth) {
  const unnamed = row.heard - row.hearers.length;
  const fact = (word, text) => text && el('span', el('span.dim', `${word} `), text);
  const line = row.line && el('span.line', row.line.split(/[\\/]/).slice(-2).join('/'));
  if (line) line.title = row.line;
  const element = el('div.row.delivery',
    el('div.head',
      messageName(row.message),
      WAYS[row.via] && el('span.tag', WAYS[row.via]),
      row.faulty && el('span.tag.bad', 'fault'),
      row.payload && row.payload !== '()' && value(row.payload)),
    el('div.facts',
      fact('from', row.sender),
      fact('to', row.target),
      row.heard ? fact('heard by', row.hearers.join(', ') + (unnamed ? ` and ${count(unnamed)} more` : '')) : el('span.unheard', 'unheard'),
      fact('stopped by', row.stoppedBy),
      row.refusals.map(text => el('span.unheard', text)),
      row.earlierCause && fact('caused by', `${row.earlierCause.message} in frame ${count(row.earlierCause.frame)}`),
      line));
  element.classList.toggle('context', !row.matches);
  element.classList.toggle('faulty', row.faulty);
  return indented(element, depth);
}
