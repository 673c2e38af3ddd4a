//! The names that the macros make up. They are public API.

use heck::ToSnakeCase;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Ident, LitStr};

use crate::errors::Errors;
use crate::syntax::located_at;

pub(crate) fn snake_case(ident: &Ident) -> String {
    ident.unraw().to_string().to_snake_case()
}

pub(crate) fn handler_trait(message: &Ident) -> Ident {
    format_ident!("On{}", message.unraw(), span = located_at(message))
}

pub(crate) fn default_method(message: &Ident) -> Ident {
    format_ident!("_on_{}", snake_case(message), span = message.span())
}

/// A part of a stable name becomes a token of a network subject, where these have meanings.
fn is_reserved(character: char) -> bool {
    character.is_whitespace() || character.is_control() || matches!(character, '.' | '*' | '>')
}

pub(crate) fn check_name(name: &LitStr, errors: &mut Errors) {
    let text = name.value();
    if text.is_empty() {
        errors.at(name, "a `name` cannot be empty: write one such as \"orc_attack\", or leave the option out");
    } else if let Some(reserved) = text.chars().find(|&character| is_reserved(character)) {
        let rule = "it is one part of a stable name, with no whitespace, `.`, `*` or `>`";
        errors.at(name, format!("a `name` cannot hold {reserved:?}: {rule}, such as \"orc_attack\""));
    }
}

pub(crate) fn check_alias(alias: &LitStr, errors: &mut Errors) {
    if alias.value().split('.').any(|part| part.is_empty() || part.chars().any(is_reserved)) {
        let rule = "parts joined by `.`, none empty or with whitespace, `*` or `>`";
        errors.at(alias, format!("an `alias` is an earlier full name, such as \"combat.melee\": {rule}"));
    }
}
