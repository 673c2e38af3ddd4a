use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::{FnArg, Ident, ImplItem, ItemImpl, ReceiverKind, ReturnType, Signature, Type, TypeReference};

use super::parse::Options;
use crate::errors::Errors;
use crate::names::{default_method, is_slip};

pub(super) struct Handler<'a> {
    pub(super) block: &'a ItemImpl,
    pub(super) options: &'a Options,
    pub(super) message: &'a Type,
    /// The listener types to register it for.
    pub(super) listeners: Vec<&'a Type>,
    /// The method's name, where that looks like a slip, and the name that was probably meant.
    pub(super) slip: Option<(&'a Ident, Ident)>,
}

pub(super) enum Verdict<'a> {
    Sound(Handler<'a>),
    /// An ordinary impl, which compiles as it stands.
    NoHandler,
    /// A handler whose own impl would only repeat the error.
    Unusable,
}

const PLACE: &str = "`#[handler]` goes on the impl of a message's trait, such as `impl OnItemSold for Score`";

pub(super) fn is_impl(item: &TokenStream, errors: &mut Errors) -> Option<ItemImpl> {
    match syn::parse2(item.clone()) {
        Ok(syn::Item::Impl(block)) => return Some(block),
        Ok(_) => errors.at(item.clone().into_iter().find(|token| matches!(token, TokenTree::Ident(_))), PLACE),
        // The compiler will say what is wrong with the syntax.
        Err(_) => {}
    }
    None
}

pub(super) fn handler<'a>(block: &'a ItemImpl, options: &'a Options, errors: &mut Errors) -> Verdict<'a> {
    let Some((path, _)) = &block.trait_ else {
        errors.at(&block.self_ty, format!("{PLACE}; this impl names no trait"));
        return Verdict::NoHandler;
    };
    let trait_name = path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default();
    let stem = trait_name.strip_prefix("On").filter(|stem| !stem.is_empty());
    let methods: Vec<_> = block.items.iter().filter_map(as_method).collect();
    let is_named_as_handler = stem.is_some_and(|stem| !stem.starts_with(char::is_lowercase));
    if !is_named_as_handler && !methods.iter().any(|method| looks_like_handler(method)) {
        errors.at(path, format!("{PLACE}; `{trait_name}` is not one, so remove the attribute"));
        return Verdict::NoHandler;
    }
    let stem = stem.and_then(|stem| syn::parse_str(stem).ok()).unwrap_or_else(|| format_ident!("Name"));
    let mistakes = errors.count();
    let message = match methods.first() {
        Some(method) => signature(method, &stem, errors),
        None => {
            errors.at(path, format!("this handler has no method: write `{}`", usual(&default_method(&stem), &stem)));
            None
        }
    };
    let Some(message) = message.filter(|_| errors.count() == mistakes) else { return Verdict::Unusable };
    let (written, expected) = (&methods[0].ident, default_method(&stem));
    let can_be_checked = last_ident(message) == Some(&stem) && !depends_on_impl(block, message);
    let slip = (can_be_checked && is_slip(written, &expected)).then_some((written, expected));
    Verdict::Sound(Handler { block, options, message, listeners: listeners(block, message, options, errors), slip })
}

fn as_method(item: &ImplItem) -> Option<&Signature> {
    if let ImplItem::Fn(method) = item { Some(&method.sig) } else { None }
}

/// For a trait that was imported under another name.
fn looks_like_handler(method: &Signature) -> bool {
    let takes_context = |argument| parameter(argument).and_then(reference).and_then(|it| last_ident(&it.elem));
    let has_context = method.inputs.last().and_then(takes_context).is_some_and(|name| name == "Context");
    method.ident.to_string().starts_with("_on_") || (method.inputs.len() == 3 && has_context)
}

fn usual(method: &Ident, message: &dyn ToTokens) -> String {
    format!("fn {method}(&mut self, message: &{}, cx: &mut Context)", message.to_token_stream())
}

/// Gives the type of the message.
fn signature<'a>(method: &'a Signature, stem: &Ident, errors: &mut Errors) -> Option<&'a Type> {
    let usual = usual(&method.ident, stem);
    if let Some(asyncness) = method.asyncness {
        let fix = "remove `async`, and start what takes time with `cx.spawn(async move |task| { .. })`";
        errors.at(asyncness, format!("a handler cannot be `async`: {fix}"));
    }
    match method.receiver() {
        Some(receiver) if matches!(receiver.kind, ReceiverKind::Reference(_, _, Some(_)) | ReceiverKind::Typed(..)) => {
        }
        Some(receiver) => errors.at(receiver, format!("a handler takes `&mut self`: write `{usual}`")),
        None => errors.at(&method.ident, format!("a handler takes `&mut self` first: write `{usual}`")),
    }
    if let ReturnType::Type(_, ty) = &method.output
        && !matches!(&**ty, Type::Tuple(tuple) if tuple.elems.is_empty())
    {
        errors.at(ty, "a handler returns nothing: to answer, declare the message `mutable` and write into it");
    }
    let [message, context] = method.inputs.iter().filter_map(parameter).collect::<Vec<_>>()[..] else {
        errors.at(&method.inputs, format!("a handler takes the message and then a `Context`: write `{usual}`"));
        return None;
    };
    let Some(borrowed) = reference(message) else {
        let fix = format!("write `&{}`", message.to_token_stream());
        errors.at(message, format!("a handler borrows its message, which other listeners also hear: {fix}"));
        return None;
    };
    if last_ident(&borrowed.elem).is_some_and(|name| name == "Context" && stem != "Context") {
        errors.at(&method.inputs, format!("the message comes before the `Context`: write `{usual}`"));
    } else if reference(context).is_none_or(|context| context.mutability.is_none()) {
        errors.at(context, "a handler's last parameter is the context: write `&mut Context`");
    }
    Some(&borrowed.elem)
}

fn listeners<'a>(block: &'a ItemImpl, message: &Type, options: &'a Options, errors: &mut Errors) -> Vec<&'a Type> {
    let is_generic = parameters(block).next().is_some();
    let only_in_message = parameters(block).find(|name| !mentions(block.self_ty.to_token_stream(), name));
    let manual = "write `#[handler(manual)]`, and attach each listener with `subscribe`";
    match (&options.listed, &options.manual, only_in_message) {
        (Some((key, _)), Some(_), _) => {
            errors.at(key, "`for(..)` registers types and `manual` registers none: remove one")
        }
        (None, Some(_), _) => {}
        (_, None, Some(name)) if mentions(message.to_token_stream(), name) => {
            errors
                .at(name, format!("`{name}` appears only in the message, so this impl cannot be registered: {manual}"));
        }
        (Some((_, types)), None, _) => return types.iter().collect(),
        (None, None, _) if is_generic => {
            let fix = "list its listener types, as in `#[handler(for(Pool<Orc>, Pool<Arrow>))]`";
            errors.at(&block.generics, format!("a generic impl cannot register itself: {fix}, or {manual}"));
        }
        (None, None, _) if !block.generics.params.is_empty() => {
            errors.at(&block.generics, "the messenger owns its listeners, so they cannot borrow: write `'static` here");
        }
        (None, None, _) => return vec![&block.self_ty],
    }
    Vec::new()
}

/// The impl's type and const parameters.
fn parameters(block: &ItemImpl) -> impl Iterator<Item = &Ident> {
    block.generics.type_params().map(|it| &it.ident).chain(block.generics.const_params().map(|it| &it.ident))
}

/// Whether the message names `Self` or a parameter of the impl.
pub(super) fn depends_on_impl(block: &ItemImpl, message: &Type) -> bool {
    parameters(block).chain([&format_ident!("Self")]).any(|name| mentions(message.to_token_stream(), name))
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

fn parameter(argument: &FnArg) -> Option<&Type> {
    if let FnArg::Typed(typed) = argument { Some(&typed.ty) } else { None }
}

/// Looks through the invisible group that `macro_rules!` puts around a `$ty`.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

fn reference(ty: &Type) -> Option<&TypeReference> {
    if let Type::Reference(reference) = bare(ty) { Some(reference) } else { None }
}

fn last_ident(ty: &Type) -> Option<&Ident> {
    if let Type::Path(ty) = bare(ty) { ty.path.segments.last().map(|last| &last.ident) } else { None }
}
