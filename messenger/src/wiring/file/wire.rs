//! Reading one `[[wire]]`.

use std::rc::Rc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::expressions::Visible;
use super::mapping::MapSite;
use super::table::{Item, Reader};
use crate::wiring::calls::Named;
use crate::wiring::path::Path;
use crate::wiring::plan::{Mapping, Template, WirePlan};
use crate::wiring::script::Variable;
use crate::wiring::value::Value;

/// As much of a wire as could be read. It is whole only if its file has no mistakes.
pub(in crate::wiring) struct Draft {
    /// The offset of its `[[wire]]`.
    pub(super) start: usize,
    pub(in crate::wiring) from: Option<Spanned<Path>>,
    pub(in crate::wiring) to: Option<Spanned<Path>>,
    /// The message that the target is given.
    pub(in crate::wiring) delivers: Option<Named>,
    pub(in crate::wiring) plan: Option<Rc<WirePlan>>,
}

impl Reader<'_> {
    /// Reads the wire that begins at the offset `start`, on `line`.
    pub(super) fn wire(&mut self, table: &DeTable<'_>, start: usize, line: usize) -> Draft {
        let keys = ["on", "from", "send", "map", "filter", "to", "post", "once", "priority"];
        let [on, from, send, map, filter, to, post, once, priority] = self.keys(table, keys);
        if on.is_none() && !may_misspell("on", table) {
            self.mistakes.add(start, "this wire needs `on`, the message that it hears");
        }
        if send.or(to).is_none() && !may_misspell("send", table) && !may_misspell("to", table) {
            self.mistakes.add(start, "this wire needs `to`, a listener, or `send`, a message to broadcast");
        }

        let on = on.and_then(|on| self.message("on", on));
        let delivers = match send {
            Some(send) => self.message("send", send),
            None => on.filter(|_| !may_misspell("send", table)),
        };
        let visible = |variables| Visible { variables, message: on, mapped: delivers };
        let mapping = send.or(map).and_then(|first| {
            let mut visible = visible(&[Variable::Message]);
            visible.message = visible.message.filter(|_| map.is_some() || !may_misspell("map", table));
            self.mapping(MapSite { key: "map", send: delivers, at: first.span().start, visible }, map)
        });
        let filter = filter.and_then(|filter| self.filter(filter, visible(&[Variable::Message, Variable::Mapped])));
        let post = post.and_then(|post| self.post(post, visible(&Variable::ALL)));
        let once = once.and_then(|once| self.boolean("once", once)).unwrap_or(false);
        let priority = priority.and_then(|priority| self.whole("priority", priority)).unwrap_or(0);
        Draft {
            start,
            from: from.and_then(|from| self.path("from", from)),
            to: to.and_then(|to| self.path("to", to)),
            delivers,
            plan: on.map(|on| Rc::new(WirePlan { line, on, mapping, filter, post, priority, once })),
        }
    }

    fn path(&mut self, key: &str, item: &Item<'_>) -> Option<Spanned<Path>> {
        let path = self.string(key, item, "a listener's path in quotes")?;
        Some(Spanned::new(path.span(), Path::new(path.into_inner())))
    }

    fn filter(&mut self, item: &Item<'_>, visible: Visible) -> Option<Template> {
        match item.get_ref() {
            DeValue::String(source) => self.expression("filter", item, source, visible),
            DeValue::Boolean(passes) => Some(Template::Literal(Value::Bool(*passes))),
            _ => self.expected("filter", item, "an expression in quotes"),
        }
    }

    fn post(&mut self, item: &Item<'_>, mut visible: Visible) -> Option<Mapping> {
        let wanted = "a table such as `{ send = \"message\" }`";
        let table = item.get_ref().as_table().or_else(|| self.expected("post", item, wanted))?;
        let [send, map] = self.keys(table, ["send", "map"]);
        if send.is_none() && !may_misspell("send", table) {
            self.mistakes.add(item.span().start, "`post` needs `send`, the message that it broadcasts");
        }
        visible.message = visible.message.filter(|_| map.is_some() || !may_misspell("map", table));
        let at = send.unwrap_or(item).span().start;
        let send = send.and_then(|send| self.message("post.send", send));
        self.mapping(MapSite { key: "post.map", send, at, visible }, map)
    }
}

/// Whether the table has a slip for `key`. That has been reported, so what follows from the lack of `key` is not.
fn may_misspell(key: &str, table: &DeTable<'_>) -> bool {
    let is_slip = |written: &str| written.len() <= 2 * key.len() && strsim::osa_distance(written, key) <= 1;
    table.keys().any(|written| is_slip(&written.get_ref().to_lowercase()))
}
