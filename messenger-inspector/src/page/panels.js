// What the panels beside the messages show.

import { count, duration, el, empty, indented, messageName, meter, more, plural, prose, value } from './dom.js';

const heading = (title, { total }) => el('h3', title, el('span.dim', count(total)));

export function listeners({ rows }) {
  if (!rows.length) return empty('No listeners.');
  return rows.map(row => indented(el(row.enabled ? 'div.row' : 'div.row.context', el('div.head',
    el('b', row.type),
    el('span.dim.id', `#${row.number}`),
    row.key && el('span.key', row.key),
    row.actsFor && el('span.dim', `for ${row.actsFor}`),
    row.transient && el('span.tag', 'transient'),
    !row.enabled && el('span.tag.warn', 'disabled'),
    row.fields && row.fields !== '()' && value(row.fields))), row.depth));
}

export function waiting({ timers, tasks }) {
  return [
    heading('Timers', timers),
    timers.rows.map(row => el('div.row.measured',
      el('div.head', messageName(row.message), el('span.dim', row.owner), row.paused && el('span.tag.warn', 'paused')),
      meter(row.progress),
      el('span.figure', duration(row.remaining)))),
    more(timers),
    heading('Tasks', tasks),
    tasks.rows.map(row => el('div.row',
      el('div.head', row.name && el('b', row.name), row.label),
      el('div.facts', el('span', el('span.dim', 'waits for '), prose(row.waits.join(', ') || 'its turn, or an outside future'))))),
    more(tasks),
  ];
}

export function times(data) {
  if (!data.rows.length) return empty('No handler has run yet.');
  return [
    el('h3', 'Time in each handler', el('span.dim', `for one frame, as a mean of ${count(data.frames)}`)),
    data.rows.map(row => el('div.row.measured',
      el('div',
        el('div.head', el('b', row.listener), messageName(row.message)),
        el('div.facts.dim', `${plural(row.calls, 'call')}, the slowest ${duration(row.longest)}`)),
      meter(row.total / data.rows[0].total),
      el('span.figure', duration(row.total / data.frames)))),
    more(data),
  ];
}

export function changes(data) {
  if (data.error) return empty(data.error);
  const side = (kind, text) => text !== null && el(kind, value(text));
  return [
    el('h3', `Frame ${count(data.frame)}`, el('span.dim', `${plural(data.total, 'change')} since frame ${count(data.since)}`)),
    data.rows.map((row, at) => [
      row.subject !== data.rows[at - 1]?.subject && el('div.subject', prose(row.subject)),
      indented(el('div.row', el('div.head',
        el('b', row.field || (row.after === null ? 'ended' : 'began')),
        side('del', row.before),
        row.field && el('span.dim', '→'),
        side('ins', row.after))), 1),
    ]).flat(),
    more(data),
  ];
}

export function why(data) {
  if (!data) return empty('No type has a handler for this message, and no wire or task has asked for it.');
  if (data.error) return empty(data.error);
  const list = (title, items) => [heading(title, items), ...items.rows.map(text => el('div.row', prose(text))), more(items)];
  return [
    list('Would hear a broadcast, in this order', data.hearers),
    list('Have a handler, but would not hear it', data.absences),
    data.taps.total > 0 && list('Would see it first', data.taps),
    data.timers.total > 0 && list('Timers that are yet to send it', data.timers),
  ];
}
