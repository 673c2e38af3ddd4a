//! The names that the macros make up. They are public API.

use heck::ToSnakeCase;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Ident, LitStr};

use crate::errors::Errors;

pub(crate) fn snake_case(ident: &Ident) -> String {
    ident.unraw().to_string().to_snake_case()
}

pub(crate) fn handler_trait(message: &Ident) -> Ident {
    format_ident!("On{}", message.unraw(), span = message.span())
}

pub(crate) fn default_method(message: &Ident) -> Ident {
    format_ident!("_on_{}", snake_case(message), span = message.span())
}

/// Whether `written` looks like a slip of the pen for `expected`.
///
/// `#[handler]` cannot see the trait, so a name that is quite different may be right: the message may have a `method`
/// option, or be imported under a longer name. Such names are left for the compiler to judge.
pub(crate) fn is_slip(written: &Ident, expected: &Ident) -> bool {
    let (written, expected) = (written.unraw().to_string(), expected.to_string());
    let stem = |name: &str| name.trim_start_matches('_').trim_start_matches("on_").to_owned();
    let (ours, theirs) = (stem(&written), stem(&expected));
    let is_a_longer_alias = ours != theirs && ours.len() + 1 != theirs.len() && theirs.contains(&ours);
    let is_a_tagged_alias = theirs.strip_prefix(&ours).is_some_and(|tag| tag.starts_with(|c: char| !c.is_alphabetic()));
    written != expected && !is_a_longer_alias && !is_a_tagged_alias && strsim::osa_distance(&ours, &theirs) <= 2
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
