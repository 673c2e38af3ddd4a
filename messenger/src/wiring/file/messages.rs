//! Messages and their fields, by name.

use super::table::{Item, Reader};
use crate::model::message::DeclaredMessage;
use crate::model::names::listed;
use crate::save::types::{self, NameError};
use crate::wiring::calls::Named;
use crate::wiring::mistakes::{nearest, shown};
use crate::wiring::shape::Shape;

impl Reader<'_> {
    pub(super) fn message(&mut self, key: &str, item: &Item<'_>) -> Option<Named> {
        let name = self.string(key, item, "a message's name in quotes")?.into_inner();
        let text = match types::by_name(name) {
            Ok(saved) => return Some(Named::new(saved)),
            Err(NameError::Ambiguous(claimants)) => {
                let places = listed(claimants.iter().map(|info| format!("{}:{}", info.file, info.line)));
                format!("several messages are called `{name}`, at {places}; give each its own `name`")
            }
            Err(NameError::Unknown) if inventory::iter::<DeclaredMessage>().any(|it| it.0.stable_name() == name) => {
                format!("`{name}` cannot be named in a file until it is declared with `#[message(save)]`")
            }
            Err(NameError::Unknown) => {
                let known = types::all().iter().map(|saved| saved.name());
                format!("unknown message `{}`; {}", shown(name), nearest(name, known))
            }
        };
        self.mistakes.refuse(item.span().start, text)
    }
}

/// Fails if what lies at `path` in a `message` certainly has no such `field`.
pub(super) fn check_field(message: Named, path: &[&str], field: &str) -> Result<(), String> {
    let advice = match message.shape_at(path) {
        Shape::Unknown | Shape::Variants => return Ok(()),
        Shape::Fields(known) if known.contains(&field) => return Ok(()),
        Shape::Fields(known) => nearest(field, known.iter().copied()),
        Shape::List | Shape::Text if field == "len" => "write `len()`".to_owned(),
        other => format!("it is {}, and has no fields", other.kind()),
    };
    let place = if path.is_empty() { String::new() } else { format!("`{}` of ", path.join(".")) };
    Err(format!("unknown field `{}` in {place}`{}`; {advice}", shown(field), message.name()))
}
