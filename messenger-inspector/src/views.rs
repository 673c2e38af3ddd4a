//! The game as it stands, as the page wants it. Every list and every text is cut to a bounded size.

use std::collections::HashMap;

use messenger::{ListenerInfo, Messenger, Timers};
use serde_json::{Value, json};

use crate::command::{Reply, ready};

pub(crate) const MOST_ROWS: usize = 200;
const LISTENERS_ON_A_PAGE: usize = 100;
const MOST_LETTERS: usize = 1000;

pub(crate) fn clipped(text: &str) -> String {
    text.char_indices().nth(MOST_LETTERS).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

pub(crate) fn catalog() -> Value {
    let entry = |it: &messenger::CatalogEntry| {
        json!({
            "name": it.name,
            "category": it.category,
            "summary": it.summary,
            "isEnum": it.is_enum,
            "fields": it.fields,
            "save": it.save,
        })
    };
    messenger::catalog().messages().iter().map(entry).collect()
}

pub(crate) fn explanation(messenger: &Messenger, message: &str) -> Reply {
    fn list(items: &[impl ToString]) -> Value {
        json!({ "total": items.len(), "rows": Value::from_iter(items.iter().take(MOST_ROWS).map(ToString::to_string)) })
    }
    let Some(it) = messenger.explain_named(message) else { return ready(Value::Null) };
    Ok(Box::new(
        move || json!({ "hearers": list(&it.hearers), "absences": list(&it.absences), "taps": list(&it.taps), "timers": list(&it.timers) }),
    ))
}

/// One page of the tree. A search keeps the listeners whose type, key or number has the text, and their parts.
pub(crate) fn listeners(messenger: &Messenger, all: &[ListenerInfo], search: &str, skip: usize) -> Value {
    let (search, mut types) = (search.trim().to_lowercase(), HashMap::new());
    let number = search.strip_prefix('#').and_then(|number| number.parse().ok());
    let mut is_found = |it: &ListenerInfo| {
        let name = || it.type_name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
        search.is_empty()
            || number == Some(it.number)
            || *types.entry(it.type_name).or_insert_with(|| name().to_lowercase().contains(&search))
            || it.key.as_ref().is_some_and(|key| key.to_lowercase().contains(&search))
    };
    // The parts of each, and last the listeners with no owner. `all` is in the order of its ids.
    let mut parts = vec![Vec::new(); all.len() + 1];
    for (position, listener) in all.iter().enumerate() {
        let owner = listener.owner.and_then(|owner| all.binary_search_by_key(&owner, |it| it.id).ok());
        parts[owner.unwrap_or(all.len())].push(position);
    }
    let (mut found, mut stack) = (Vec::new(), Vec::from_iter(parts[all.len()].iter().rev().map(|&root| (root, None))));
    while let Some((position, depth)) = stack.pop() {
        let depth: Option<usize> = depth.or_else(|| is_found(&all[position]).then_some(0));
        found.extend(depth.map(|depth| (&all[position], depth)));
        stack.extend(parts[position].iter().rev().map(|&part| (part, depth.map(|depth| depth + 1))));
    }
    let skip = skip.min(found.len().saturating_sub(1) / LISTENERS_ON_A_PAGE * LISTENERS_ON_A_PAGE);
    let rows = found.iter().skip(skip).take(LISTENERS_ON_A_PAGE).map(|&(it, depth)| {
        let (name, fields) = (messenger.name_of(it.id), messenger.fields_of(it.id));
        json!({
            "number": it.number,
            "depth": depth,
            "type": name.as_ref().map(|name| &name.type_name),
            "actsFor": name.as_ref().and_then(|name| name.acts_for.as_ref()).map(ToString::to_string),
            "key": it.key.as_deref().map(clipped),
            "enabled": it.enabled,
            "transient": it.transient,
            "fields": fields.map(|fields| clipped(&fields.unwrap_or_else(|error| error.to_string()))),
        })
    });
    json!({ "total": found.len(), "skip": skip, "page": LISTENERS_ON_A_PAGE, "rows": Value::from_iter(rows) })
}

/// The timers that are due soonest, and the oldest tasks.
pub(crate) fn waiting(messenger: &Messenger) -> Value {
    let mut timers = Vec::from_iter(messenger.timers(Timers::all()));
    let (timer_count, tasks) = (timers.len(), messenger.tasks());
    timers.sort_by_key(|timer| timer.remaining);
    timers.truncate(MOST_ROWS);
    // In the order scheduled, so that a bar keeps its place.
    timers.sort_by_key(|timer| timer.id);
    let timers = timers.iter().map(|it| {
        let owner = messenger.timer_owner(it.id).and_then(|owner| messenger.name_of(owner));
        json!({
            "message": it.message,
            "owner": owner.map(|owner| owner.to_string()),
            "remaining": it.remaining.as_secs_f64(),
            "progress": it.progress,
            "paused": it.paused,
        })
    });
    let task_count = tasks.len();
    let tasks = tasks.take(MOST_ROWS).map(|it| {
        json!({
            "label": it.label.to_string(),
            "name": it.name.as_deref().or(it.function).map(clipped),
            "waits": Value::from_iter(it.waits.iter().take(MOST_ROWS).map(ToString::to_string)),
        })
    });
    json!({
        "timers": { "total": timer_count, "rows": Value::from_iter(timers) },
        "tasks": { "total": task_count, "rows": Value::from_iter(tasks) },
    })
}
