//! Checking, as a file is loaded, that its paths name listeners and that those have the handlers.

use toml::Spanned;

use super::calls::Named;
use super::file::Draft;
use super::mistakes::{Mistakes, shown};
use super::path::Path;
use super::suggest::{MOST_SEARCHED, suggest, written};
use crate::kernel::{Flags, Kernel};
use crate::model::index::Slot;
use crate::model::names::{listed, short_type_name};

/// Only this many unknown paths in a file are given the nearest one.
const MAX_SUGGESTIONS: usize = 20;

pub(super) struct Finder<'a> {
    kernel: &'a Kernel,
    /// Where relative paths start; with none, at the root.
    object: Option<Slot>,
    mistakes: &'a mut Mistakes,
    suggestions: usize,
}

impl<'a> Finder<'a> {
    pub(super) fn new(kernel: &'a Kernel, object: Option<Slot>, mistakes: &'a mut Mistakes) -> Self {
        Self { kernel, object, mistakes, suggestions: 0 }
    }

    pub(super) fn check(&mut self, wire: &Draft) {
        if let Some(from) = wire.from.as_ref().filter(|from| !from.get_ref().is_root()) {
            self.listener(from);
        }
        if let Some(to) = &wire.to
            && let (Some(target), Some(message)) = (self.listener(to), wire.delivers)
            && !self.handles(target, message)
        {
            let text =
                format!("{}; {}", no_handler(self.kernel, to.get_ref(), target, message), self.advice(target, message));
            self.mistakes.add(to.span().start, text);
        }
    }

    fn handles(&self, slot: Slot, message: Named) -> bool {
        self.kernel.registry().find_binding(self.kernel.nodes().kind(slot), message.saved.message.route).is_some()
    }

    fn advice(&self, target: Slot, message: Named) -> String {
        let (nodes, registry) = (self.kernel.nodes(), self.kernel.registry());
        let parts = nodes.tree(target, Flags::ENDED).take(MOST_SEARCHED);
        let part = parts.filter(|&it| self.handles(it, message)).find_map(|it| written(self.kernel, self.object, it));
        match (part, registry.bindings_of(nodes.kind(target))) {
            (Some(part), _) => format!("its part `{}` has one", shown(&part)),
            (None, []) => "it has none at all".to_owned(),
            (None, all) => format!("it handles {}", listed(all.iter().map(|&it| registry.name(registry.route_of(it))))),
        }
    }

    /// If it gives `None`, it has noted why.
    fn listener(&mut self, path: &Spanned<Path>) -> Option<Slot> {
        let (at, path) = (path.span().start, path.get_ref());
        if path.is_root() {
            return self.mistakes.refuse(at, "`/` is no listener; to broadcast, leave `to` out");
        }
        if path.is_object() && self.object.is_none() {
            return self.mistakes.refuse(at, "`.` is the object given to `load_wiring_in`, and this file has none");
        }
        path.find(self.kernel.world(), self.object).or_else(|| {
            let mut text = format!("unknown path `{}`", shown(path.written()));
            self.suggestions += 1;
            if self.suggestions <= MAX_SUGGESTIONS {
                text = format!("{text}; {}", suggest(self.kernel, self.object, path));
            }
            self.mistakes.refuse(at, text)
        })
    }
}

pub(super) fn no_handler(kernel: &Kernel, path: &Path, target: Slot, message: Named) -> String {
    let (path, kind) = (shown(path.written()), short_type_name(kernel.world().type_name(target)));
    format!("`{path}`, a `{kind}`, has no handler for `{}`", message.name())
}
