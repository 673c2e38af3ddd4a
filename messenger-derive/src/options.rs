//! Reads the lists of options in attributes, such as `#[message(..)]`.

use std::collections::HashSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitStr, Meta, Path, Token, Type, parenthesized};

use crate::errors::Errors;

/// An option that an attribute accepts.
pub(crate) struct Valid {
    pub(crate) key: &'static str,
    /// How it is written, for errors.
    pub(crate) example: &'static str,
}

pub(crate) const CRATE: Valid = Valid { key: "crate", example: "crate = my_messenger" };
pub(crate) const FOR: Valid = Valid { key: "for", example: "for(Pool<Orc>, Pool<Arrow>)" };

/// An option as the user wrote it, known to be valid and not repeated.
pub(crate) struct Written {
    pub(crate) key: Ident,
    pub(crate) example: &'static str,
    /// All that follows the key.
    pub(crate) rest: TokenStream,
}

impl Written {
    /// The option itself, which takes no value.
    pub(crate) fn flag(self, errors: &mut Errors) -> Option<Ident> {
        if let Some(TokenTree::Ident(next)) = self.rest.clone().into_iter().next() {
            errors.at(&next, format!("options are separated by commas: write `{}, {next}`", self.key));
        } else if !self.rest.is_empty() {
            errors.at(&self.rest, format!("`{0}` takes no value: write `{0}` alone, or leave it out", self.key));
        }
        Some(self.key)
    }

    /// What follows the `=`.
    pub(crate) fn value<T: Parse>(&self, errors: &mut Errors) -> Option<T> {
        let value = |input: ParseStream<'_>| input.parse::<Token![=]>().and_then(|_| input.parse());
        value.parse2(self.rest.clone()).map_err(|_| self.refuse(errors)).ok()
    }

    pub(crate) fn path(&self, errors: &mut Errors) -> Option<Path> {
        let quoted = self.value::<LitStr>(&mut Errors::default());
        let Some(quoted) = quoted else { return self.value(errors) };
        let (key, path) = (&self.key, quoted.value());
        let is_type_name = path.rsplit("::").next().is_some_and(|last| last.starts_with(char::is_uppercase));
        let fix = if is_type_name || key == "crate" { format!("{key} = {path}") } else { self.example.to_owned() };
        errors.at(&quoted, format!("`{key}` takes a path, not a string: write `{fix}`"));
        None
    }

    /// The types in parentheses, each once.
    pub(crate) fn types(&self, errors: &mut Errors) -> Vec<Type> {
        let list = |input: ParseStream<'_>| {
            let types;
            parenthesized!(types in input);
            Punctuated::<Type, Token![,]>::parse_terminated(&types)
        };
        let mut types = Vec::from_iter(list.parse2(self.rest.clone()).unwrap_or_default());
        if types.is_empty() {
            self.refuse(errors);
        }
        let mut seen = HashSet::new();
        for repeated in types.extract_if(.., |ty| !seen.insert(ty.to_token_stream().to_string())) {
            errors.at(repeated, "this type is listed twice: remove one");
        }
        types
    }

    pub(crate) fn refuse(&self, errors: &mut Errors) {
        let (key, rest) = (&self.key, &self.rest);
        errors.at(quote!(#key #rest), format!("`{key}` is written like this: `{}`", self.example));
    }
}

/// The options in every attribute called `name`.
pub(crate) fn in_attributes(
    attributes: &[Attribute],
    name: &str,
    valid: &[Valid],
    errors: &mut Errors,
) -> Vec<Written> {
    let mut options = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        match &attribute.meta {
            Meta::List(list) => read(list.tokens.clone(), &format!("#[{name}(..)]"), valid, &mut options, errors),
            Meta::Path(_) => {}
            Meta::NameValue(_) => {
                errors.at(attribute, format!("options go in a list: `#[{name}({})]`", valid[0].example))
            }
        }
    }
    options
}

/// Adds the options in `list`. `place` is how errors call that list.
pub(crate) fn read(list: TokenStream, place: &str, valid: &[Valid], options: &mut Vec<Written>, errors: &mut Errors) {
    let choices = || valid.iter().map(|option| format!("`{}`", option.key)).collect::<Vec<_>>().join(", ");
    for entry in errors.keep(split.parse2(list)).unwrap_or_default() {
        let key_and_rest = |input: ParseStream<'_>| Ok((Ident::parse_any(input)?, input.parse::<TokenStream>()?));
        let Ok((key, rest)) = key_and_rest.parse2(entry.clone()) else {
            errors.at(entry, format!("expected an option of `{place}`: {}", choices()));
            continue;
        };
        if let Some(&Valid { example, .. }) = valid.iter().find(|option| key == option.key) {
            if key != "alias" && options.iter().any(|earlier| earlier.key == key) {
                errors.at(&key, format!("`{key}` is given twice: remove one. The options are {}", choices()));
            } else {
                options.push(Written { key, example, rest });
            }
        } else {
            let hint = meant(&key.to_string(), valid).map_or(".".to_owned(), |it| format!(": did you mean `{it}`?"));
            errors.at(&key, format!("`{place}` has no option `{key}`{hint} The options are {}", choices()));
        }
    }
}

/// The option that an unknown key misspells, or the example that shows it within another option.
fn meant(key: &str, valid: &[Valid]) -> Option<&'static str> {
    let near = valid.iter().find(|option| strsim::osa_distance(key, option.key) <= 2).map(|option| option.key);
    let nests = |example: &&str| {
        example.split_once('(').is_some_and(|(_, list)| list.split(", ").any(|it| it.split(' ').next() == Some(key)))
    };
    valid.iter().map(|option| option.example).find(nests).or(near)
}

/// Cuts a list at its commas, so that a mistake in one option does not hide the others.
fn split(input: ParseStream<'_>) -> syn::Result<Vec<TokenStream>> {
    let mut entries = Vec::new();
    while !input.is_empty() {
        let mut entry = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![,]) {
            let is_equals = input.peek(Token![=]);
            entry.extend([input.parse::<TokenTree>()?]);
            // An expression may hold commas of its own, as in `Table::<A, B>::PRIORITY`.
            if is_equals && input.fork().parse::<Expr>().is_ok() {
                let value: Expr = input.parse()?;
                entry.extend(quote!(#value));
            }
        }
        input.parse::<Option<Token![,]>>()?;
        entries.extend((!entry.is_empty()).then_some(entry));
    }
    Ok(entries)
}

/// The module through which generated code reaches the runtime.
pub(crate) fn private_module(krate: Option<&Path>) -> TokenStream {
    krate.map_or_else(|| quote!(::messenger::__private), |krate| quote!(#krate::__private))
}
