//! Reads the options of `#[task(..)]` and `#[wire(..)]`.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::{Ident, LitInt, Path};

use crate::errors::Errors;
use crate::options::{self, Valid, Written};
use crate::saved::Names;

/// How the two attributes differ, for errors.
pub(crate) struct Kind {
    /// `task` or `wire`.
    pub(crate) noun: &'static str,
    pub(crate) options: &'static [Valid],
    /// A signature that is right.
    pub(crate) example: &'static str,
    /// How to make a transient one.
    pub(crate) transient: &'static str,
}

pub(crate) struct Options {
    /// Where to blame a missing feature.
    pub(crate) save: Ident,
    pub(crate) names: Names,
    pub(crate) version: Option<u32>,
    pub(crate) krate: Option<Path>,
}

pub(crate) fn options(list: TokenStream, kind: &Kind, errors: &mut Errors) -> Options {
    let Kind { noun, transient, .. } = kind;
    let save = Ident::new("save", Span::call_site());
    let mut options = Options { save, names: Names::default(), version: None, krate: None };
    if let Some(key) = list.clone().into_iter().find(|it| matches!(it, TokenTree::Ident(key) if key == "transient")) {
        errors.at(key, format!("a transient {noun} takes no attribute: remove it, and {transient}"));
        return options;
    }
    let mut written = Vec::new();
    options::read(list, &format!("#[{noun}(..)]"), kind.options, &mut written, errors);
    let has_save = written.iter().any(|option| option.key == "save");
    for option in written {
        match option.key.to_string().as_str() {
            "save" => options.save = option.flag(errors).unwrap_or(options.save),
            "name" | "alias" => options.names.read(&option, errors),
            "version" => options.version = version(&option, errors),
            _ => options.krate = option.path(errors),
        }
    }
    // An option that could not be read may have been meant as `save`.
    if !has_save && errors.count() == 0 {
        errors.at(&options.save, format!("this attribute declares a saved {noun}: write `#[{noun}(save)]`"));
    }
    options
}

fn version(option: &Written, errors: &mut Errors) -> Option<u32> {
    let literal: LitInt = option.value(errors)?;
    let version = literal.base10_parse().ok().filter(|&version| version > 0);
    if version.is_none() {
        errors.at(literal, format!("a `version` is a `u32` from 1, the default: write `{}`", option.example));
    }
    version
}
