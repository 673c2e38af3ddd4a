//! Finds the mistakes in a handler's impl that show in its own tokens.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Ident, ImplItem, ImplItemFn, Item, ItemImpl, Path, Type, TypeReference, WherePredicate};

use super::parse::Options;
use super::signature;
use crate::errors::Errors;
use crate::syntax::{first_word, mentions};

pub(super) struct Handler<'a> {
    pub(super) block: &'a ItemImpl,
    pub(super) options: &'a Options,
    pub(super) handler_trait: &'a Path,
    pub(super) method: &'a ImplItemFn,
    /// The method's name if the trait has its own name and the message has no `method` option.
    pub(super) usual_method: Option<String>,
    /// Whether the method can be kept. If not, it would only repeat an error.
    pub(super) is_sound: bool,
    /// The method's reference to its message.
    pub(super) message: &'a TypeReference,
    /// The listener types to register it for.
    pub(super) listeners: Vec<&'a Type>,
}

impl Handler<'_> {
    /// The method, once for each `cfg` under which it is written.
    pub(super) fn methods(&self) -> impl Iterator<Item = &ImplItemFn> {
        methods(self.block)
    }
}

const PLACE: &str = "`#[handler]` goes on the impl of a message's trait, such as `impl OnItemSold for Score`";

pub(super) fn is_impl(item: &TokenStream, errors: &mut Errors) -> Option<ItemImpl> {
    match syn::parse2(item.clone()) {
        Ok(Item::Impl(block)) => return Some(block),
        Ok(Item::Fn(function)) => errors.at(function.sig.ident, format!("{PLACE}, not on a function")),
        Ok(_) => errors.at(first_word(item), PLACE),
        // The compiler will say what is wrong with the syntax.
        Err(_) => {}
    }
    None
}

/// The impl's trait, if that may be a message's.
pub(super) fn handler_trait<'a>(block: &'a ItemImpl, errors: &mut Errors) -> Option<&'a Path> {
    let Some((path, _)) = &block.trait_ else {
        errors.at(&block.self_ty, format!("{PLACE}; this impl names no trait"));
        return None;
    };
    if stem(path).is_none() && !methods(block).any(|method| signature::looks_like_handler(&method.sig)) {
        errors.at(path, format!("{PLACE}; this is another trait, so remove the attribute"));
        return None;
    }
    Some(path)
}

pub(super) fn handler<'a>(
    block: &'a ItemImpl,
    handler_trait: &'a Path,
    options: &'a Options,
    errors: &mut Errors,
) -> Option<Handler<'a>> {
    let usual_method = stem(handler_trait).map(|stem| format!("_on_{}", stem.to_snake_case()));
    let stem = stem(handler_trait).unwrap_or_else(|| "Name".to_owned());
    let likeliest =
        methods(block).min_by_key(|it| (!it.sig.ident.to_string().starts_with("_on_"), it.sig.inputs.len() != 3));
    let Some(method) = likeliest else {
        let usual = signature::usual(usual_method.as_deref().unwrap_or("_on_name"), &stem);
        errors.at(handler_trait, format!("this handler has no method: write `{usual}` in the impl itself"));
        return None;
    };
    let mistakes = errors.count();
    for item in &block.items {
        let blamed: &dyn ToTokens = match item {
            ImplItem::Fn(other) if other.sig.ident == method.sig.ident => continue,
            ImplItem::Fn(other) => &other.sig.ident,
            other => other,
        };
        errors.at(blamed, "a handler's impl holds its one method: move this to an `impl` of its own");
    }
    let message = signature::check(&method.sig, &stem, errors)?;
    let is_sound = errors.count() == mistakes;
    let listeners = listeners(block, &message.elem, options, errors);
    Some(Handler { block, options, handler_trait, method, usual_method, is_sound, message, listeners })
}

/// The `Name` of `OnName`.
fn stem(handler_trait: &Path) -> Option<String> {
    let name = handler_trait.segments.last()?.ident.unraw().to_string();
    name.strip_prefix("On").filter(|stem| stem.starts_with(|first: char| !first.is_lowercase())).map(str::to_owned)
}

fn methods(block: &ItemImpl) -> impl Iterator<Item = &ImplItemFn> {
    block.items.iter().filter_map(|item| if let ImplItem::Fn(method) = item { Some(method) } else { None })
}

fn listeners<'a>(block: &'a ItemImpl, message: &Type, options: &'a Options, errors: &mut Errors) -> Vec<&'a Type> {
    const MANUAL: &str = "write `#[handler(manual)]`, and attach each listener with `subscribe`";
    let only_in_message = parameters(block).find(|name| mentions(message, name) && !follows_from_listener(block, name));
    match (&options.listed, &options.manual, only_in_message) {
        (Some((key, _)), Some(_), _) => {
            errors.at(key, "`for(..)` registers types and `manual` registers none: remove one");
        }
        (None, Some(_), _) => {}
        (_, None, Some(name)) => {
            let mistake = format!("`{name}` appears only in the message, so this impl cannot be registered");
            errors.at(name, format!("{mistake}: {MANUAL}"));
        }
        (Some((_, types)), None, None) => return types.iter().collect(),
        (None, None, None) if parameters(block).next().is_some() => {
            let fix = "list its listener types, as in `#[handler(for(Pool<Orc>, Pool<Arrow>))]`";
            errors.at(&block.generics, format!("a generic impl cannot register itself: {fix}, or {MANUAL}"));
        }
        (None, None, None) if !block.generics.params.is_empty() => {
            let fix = "remove this, and write `'static` in the listener's type";
            errors.at(&block.generics, format!("the messenger owns its listeners, so they cannot borrow: {fix}"));
        }
        (None, None, None) => return vec![&block.self_ty],
    }
    Vec::new()
}

/// The impl's type and const parameters.
fn parameters(block: &ItemImpl) -> impl Iterator<Item = &Ident> {
    block.generics.type_params().map(|it| &it.ident).chain(block.generics.const_params().map(|it| &it.ident))
}

/// Whether the listener's type may settle this parameter: directly, or by a bound such as `I: Iterator<Item = T>`.
fn follows_from_listener(block: &ItemImpl, name: &Ident) -> bool {
    let predicates = block.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let is_in_bound = |predicate: &WherePredicate| matches!(predicate, WherePredicate::Type(it) if mentions(&it.bounds, name) && !mentions(&it.bounded_ty, name));
    mentions(&block.self_ty, name)
        || block.generics.type_params().any(|other| other.ident != *name && mentions(&other.bounds, name))
        || predicates.into_iter().any(is_in_bound)
}
