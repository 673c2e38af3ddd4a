//! Finding the listeners that a file names.

use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::calls::Named;
use super::flow::Target;
use super::mistakes::{Mistakes, nearest, shown};
use crate::model::id::ListenerId;
use crate::model::index::{Index, Slot};
use crate::model::names::{listed, short_type_name};
use crate::state::State;

/// Finding the nearest path reads every path, so only this many unknown ones in a file are given it.
const MAX_SUGGESTIONS: usize = 20;

/// Whatever gives `None` has noted why, unless it says otherwise.
pub(super) struct Finder<'a> {
    state: &'a State,
    /// Where relative paths start; with none, at the root.
    object: Option<Slot>,
    mistakes: &'a mut Mistakes,
    suggestions: usize,
}

impl<'a> Finder<'a> {
    pub(super) fn new(state: &'a State, object: Option<Slot>, mistakes: &'a mut Mistakes) -> Self {
        Self { state, object, mistakes, suggestions: 0 }
    }

    /// The listener whose broadcasts a wire hears; `None` also stands for any sender.
    pub(super) fn source(&mut self, from: Option<&Spanned<String>>) -> Option<ListenerId> {
        let slot = match from {
            None => self.object,
            Some(path) if path.get_ref() == "/" => None,
            Some(path) => self.listener(path),
        };
        slot.map(|slot| self.state.arena.id(slot))
    }

    pub(super) fn target(&mut self, to: &Spanned<String>, message: Option<Named>) -> Option<Target> {
        let (state, slot, message) = (self.state, self.listener(to)?, message?);
        let handler_of = |slot| state.binding(state.arena.id(slot).kind, message.saved.message.route);
        if let Some(handler) = handler_of(slot) {
            return Some(Target { listener: state.arena.id(slot), handler });
        }
        let part = state.owners.tree(slot).filter(|&part| handler_of(part).is_some()).find_map(|it| self.written(it));
        let bindings = state.arena.bindings_of(state.arena.id(slot).kind).iter();
        let handled: Vec<_> = bindings.map(|&id| state.routes[state.bindings[id.position()].route].name()).collect();
        let advice = match part {
            Some(part) => format!("its part `{}` has one", shown(&part)),
            None if handled.is_empty() => "it has none at all".to_owned(),
            None => format!("it handles {}", listed(handled)),
        };
        let (path, kind) = (shown(to.get_ref()), short_type_name(state.type_name(slot)));
        let text = format!("`{path}`, a `{kind}`, has no handler for `{}`; {advice}", message.name());
        self.mistakes.refuse(to.span().start, text)
    }

    fn listener(&mut self, path: &Spanned<String>) -> Option<Slot> {
        let (at, path) = (path.span().start, path.get_ref().as_str());
        let found = match (path.strip_prefix('/'), self.object) {
            (Some(""), _) => return self.mistakes.refuse(at, "`/` is no listener; to broadcast, leave `to` out"),
            (Some(path), _) => self.find(None, path),
            (None, None) if path == "." => {
                return self.mistakes.refuse(at, "`.` is the object given to `load_wiring_in`, and this file has none");
            }
            (None, Some(object)) if path == "." => Some(object),
            (None, object) => {
                // An object with no key files its parts' keys beside those of its neighbours.
                let scope = object.and_then(|object| self.state.scopes.get(object));
                let found = self.find(scope, path.strip_prefix("./").unwrap_or(path));
                found.filter(|&slot| self.is_inside(slot))
            }
        };
        found.or_else(|| {
            let text = format!("unknown path `{}`{}", shown(path), self.suggest(path));
            self.mistakes.refuse(at, text)
        })
    }

    /// Some systems store `é` as a letter and an accent, which a key typed into a program never is.
    fn find(&self, scope: Option<Slot>, path: &str) -> Option<Slot> {
        self.state.find_path(scope, path).or_else(|| self.state.find_path(scope, &path.nfc().collect::<String>()))
    }

    fn is_inside(&self, slot: Slot) -> bool {
        self.object.is_none_or(|object| self.state.owners.lineage(slot).any(|owner| owner == object))
    }

    /// The path by which this file would name a listener that has a key.
    fn written(&self, slot: Slot) -> Option<String> {
        let path = self.state.path(slot)?;
        let Some(object) = self.object else { return Some(path) };
        let scope = self.state.scopes.get(object).and_then(|scope| self.state.path(scope));
        Some(match scope {
            _ if slot == object => ".".to_owned(),
            _ if !self.is_inside(slot) => format!("/{path}"),
            Some(scope) => path[scope.len() + 1..].to_owned(),
            None => path,
        })
    }

    fn suggest(&mut self, path: &str) -> String {
        self.suggestions += 1;
        if self.suggestions > MAX_SUGGESTIONS {
            return String::new();
        }
        let known: Vec<_> = self.state.arena.living().filter_map(|slot| self.written(slot)).collect();
        if known.is_empty() {
            return "; no listener has one yet, so call `set_key` before loading".to_owned();
        }
        format!("; {}", nearest(path, known.iter().map(String::as_str)))
    }
}
