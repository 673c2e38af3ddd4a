//! Reads `#[message(..)]`.

use proc_macro2::{Delimiter, Group};
use syn::{DeriveInput, Expr, Ident, LitInt, LitStr, Path};

use crate::errors::Errors;
use crate::options::{self, CRATE, Valid, Written};

const OPTIONS: &[Valid] = &[
    Valid { key: "category", example: "category = Shop" },
    Valid { key: "method", example: "method = _on_move_2d" },
    Valid { key: "mutable", example: "mutable" },
    Valid { key: "sticky", example: "sticky" },
    Valid { key: "coalesce", example: "coalesce(overtake, merge = add)" },
    Valid { key: "by_type", example: "by_type" },
    Valid { key: "max_age_ms", example: "max_age_ms = 250" },
    Valid { key: "save", example: "save" },
    Valid { key: "transient", example: "transient" },
    Valid { key: "name", example: "name = \"attack\"" },
    Valid { key: "alias", example: "alias = \"old.full.name\"" },
    CRATE,
];

const COALESCE_OPTIONS: &[Valid] =
    &[Valid { key: "overtake", example: "overtake" }, Valid { key: "merge", example: "merge = Self::add" }];

pub(super) struct Message<'a> {
    pub(super) item: &'a DeriveInput,
    pub(super) options: Options,
}

/// A flag is kept as its key, so that an error can point at it.
#[derive(Default)]
pub(super) struct Options {
    pub(super) category: Option<Path>,
    pub(super) method: Option<Ident>,
    pub(super) mutable: Option<Ident>,
    pub(super) sticky: Option<Ident>,
    pub(super) coalesce: Option<Ident>,
    pub(super) overtake: Option<Ident>,
    pub(super) merge: Option<Expr>,
    pub(super) by_type: Option<Ident>,
    pub(super) max_age_ms: Option<u64>,
    pub(super) save: Option<Ident>,
    pub(super) transient: Option<Ident>,
    pub(super) name: Option<LitStr>,
    pub(super) aliases: Vec<LitStr>,
    pub(super) krate: Option<Path>,
}

pub(super) fn message<'a>(item: &'a DeriveInput, errors: &mut Errors) -> Message<'a> {
    let mut options = Options::default();
    for option in options::in_attributes(&item.attrs, "message", OPTIONS, errors) {
        match option.key.to_string().as_str() {
            "category" => options.category = option.path(errors),
            "method" => options.method = option.value(errors),
            "mutable" => options.mutable = option.flag(errors),
            "sticky" => options.sticky = option.flag(errors),
            "coalesce" => coalesce(option, &mut options, errors),
            "by_type" => options.by_type = option.flag(errors),
            "transient" => options.transient = option.flag(errors),
            "max_age_ms" => options.max_age_ms = milliseconds(&option, errors),
            "save" => options.save = option.flag(errors),
            "name" => options.name = option.value(errors),
            "alias" => options.aliases.extend(option.value(errors)),
            _ => options.krate = option.path(errors),
        }
    }
    Message { item, options }
}

fn coalesce(option: Written, options: &mut Options, errors: &mut Errors) {
    let mut inner = Vec::new();
    match syn::parse2::<Group>(option.rest.clone()) {
        Ok(list) if list.delimiter() == Delimiter::Parenthesis => {
            options::read(list.stream(), "coalesce(..)", COALESCE_OPTIONS, &mut inner, errors);
        }
        _ if option.rest.is_empty() => {}
        _ => {
            let forms = "`coalesce`, `coalesce(overtake)` or `coalesce(merge = Self::add)`";
            errors.at(&option.rest, format!("write {forms}, with a comma before the next option"));
        }
    }
    options.coalesce = Some(option.key);
    for option in inner {
        if option.key == "overtake" {
            options.overtake = option.flag(errors);
        } else {
            options.merge = function(&option, errors);
        }
    }
}

fn function(option: &Written, errors: &mut Errors) -> Option<Expr> {
    let function = option.value(errors)?;
    if let Expr::Lit(literal) = &function {
        errors
            .at(literal, format!("`merge` takes a `fn(&mut Self, Self)`, without quotes: write `{}`", option.example));
        return None;
    }
    Some(function)
}

fn milliseconds(option: &Written, errors: &mut Errors) -> Option<u64> {
    let literal: LitInt = option.value(errors)?;
    // A suffix such as `2s` would be read as milliseconds.
    let is_plain = literal.suffix().is_empty() || literal.suffix() == "u64";
    literal.base10_parse().ok().filter(|_| is_plain).or_else(|| {
        option.refuse(errors);
        None
    })
}
