//! Reads `#[category(..)]`.

use syn::{DeriveInput, LitStr, Path};

use crate::errors::Errors;
use crate::options::{self, CRATE, Valid};

const OPTIONS: &[Valid] = &[
    Valid { key: "parent", example: "parent = Combat" },
    Valid { key: "name", example: "name = \"melee\"" },
    Valid { key: "alias", example: "alias = \"old.path\"" },
    CRATE,
];

pub(super) struct Category<'a> {
    pub(super) item: &'a DeriveInput,
    pub(super) parent: Option<Path>,
    pub(super) name: Option<LitStr>,
    pub(super) aliases: Vec<LitStr>,
    pub(super) krate: Option<Path>,
}

pub(super) fn category<'a>(item: &'a DeriveInput, errors: &mut Errors) -> Category<'a> {
    let mut category = Category { item, parent: None, name: None, aliases: Vec::new(), krate: None };
    for option in options::in_attributes(&item.attrs, "category", OPTIONS, errors) {
        match option.key.to_string().as_str() {
            "parent" => category.parent = option.path(errors),
            "name" => category.name = option.value(errors),
            "alias" => category.aliases.extend(option.value(errors)),
            _ => category.krate = option.path(errors),
        }
    }
    category
}
