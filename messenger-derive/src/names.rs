//! The names that the macros make up. They are public API.

use heck::ToSnakeCase;
use proc_macro2::{Delimiter, TokenTree};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::{Ident, LitStr};

use crate::errors::Errors;
use crate::syntax::located_at;

pub(crate) fn snake_case(ident: &Ident) -> String {
    ident.unraw().to_string().to_snake_case()
}

/// Generic arguments as part of a stable name: `<Vec<OrcChief>, 3>` gives `<vec<orc_chief>,3>`.
///
/// It is built from the tokens, because the way that the compiler prints them may change.
pub(crate) fn snake_case_tokens(tokens: impl ToTokens) -> String {
    let mut text = String::new();
    for token in tokens.into_token_stream() {
        let piece = match token {
            TokenTree::Ident(ident) => snake_case(&ident),
            TokenTree::Punct(punct) => punct.to_string(),
            TokenTree::Literal(literal) => literal.to_string(),
            TokenTree::Group(group) => {
                let inner = snake_case_tokens(group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inner})"),
                    Delimiter::Bracket => format!("[{inner}]"),
                    Delimiter::Brace => format!("{{{inner}}}"),
                    Delimiter::None => inner,
                }
            }
        };
        if text.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric) {
            text.push('_');
        }
        text += &piece;
    }
    // Neither a turbofish nor the comma that a formatter leaves in a long list may change a name.
    text.replace("::<", "<").replace(",>", ">")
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
