//! What `#[task]` and `#[wire]` share: a function that is saved as its name and its arguments.

pub(crate) mod check;
pub(crate) mod expand;
pub(crate) mod parse;

use proc_macro2::TokenTree;
use syn::{Attribute, Ident, MetaList, Type};

/// A parameter whose value is saved.
pub(crate) struct Argument<'a> {
    name: &'a Ident,
    ty: &'a Type,
    attributes: &'a [Attribute],
}

impl Argument<'_> {
    /// What must go wherever the argument is named.
    fn cfgs(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"))
    }

    fn serde_attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.attributes.iter().filter(|attribute| is_for_serde(attribute))
    }
}

fn is_for_serde(attribute: &Attribute) -> bool {
    let holds_one = |list: &MetaList| {
        let tokens = Vec::from_iter(list.tokens.clone());
        tokens.windows(2).any(|pair| matches!(pair, [TokenTree::Ident(name), TokenTree::Group(_)] if name == "serde"))
    };
    let path = attribute.path();
    path.is_ident("serde") || path.is_ident("cfg_attr") && attribute.meta.require_list().is_ok_and(holds_one)
}
