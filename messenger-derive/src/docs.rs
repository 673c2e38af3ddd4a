//! What the library's own rustdoc needs. Users never call these.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Error, Expr, ExprLit, Ident, ImplItem, ItemImpl, Lit, parse_quote};

/// The hidden lines around an example for `Context`, which runs as a handler of an orc would.
const AROUND_CX: [&str; 2] = [
    "
 # use messenger::prelude::*;
 # use std::time::Duration;
 # #[derive(Message, Clone)] struct Hit(u32);
 # #[derive(Message)] #[message(sticky)] struct Weather { is_wet: bool }
 # struct Orc { health: u32 }
 # #[handler] impl OnHit for Orc { fn _on_hit(&mut self, _: &Hit, _: &mut Context) {} }
 # let mut messenger = Messenger::new();
 # let [me, target] = [10, 10].map(|health| messenger.register(Orc { health }, ()));
 # messenger.with(me, |_, cx| {",
    " # });",
];

/// A method that `Messenger` and `Context` share has an example for each, in that order. This keeps the one for `block`.
pub(crate) fn own_examples(mut block: ItemImpl) -> TokenStream {
    let is_context = block.self_ty.to_token_stream().to_string().contains("Context");
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let is_fence = |it: &Attribute| line_of(it).is_some_and(|line| line.trim_start().starts_with("```"));
        let fences: Vec<_> = (0..method.attrs.len()).filter(|&at| is_fence(&method.attrs[at])).collect();
        match fences[..] {
            [] => {}
            [first, _, second, end] if is_context => {
                let [before, after] = AROUND_CX.map(|lines| lines.trim_start_matches('\n'));
                method.attrs.insert(end, parse_quote!(#[doc = #after]));
                method.attrs.insert(second + 1, parse_quote!(#[doc = #before]));
                method.attrs.drain(first..second);
            }
            [_, _, second, end] => drop(method.attrs.drain(second..=end)),
            _ => {
                return Error::new_spanned(&method.sig.ident, "give it an example for each type, or none")
                    .into_compile_error();
            }
        }
    }
    block.into_token_stream()
}

fn line_of(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok().filter(|it| it.path.is_ident("doc"))?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
        _ => None,
    }
}

/// A module for each of these pages of `docs/`.
pub(crate) fn manual(pages: &[Ident]) -> TokenStream {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR").unwrap_or_default()).join("docs");
    let module = |page: &Ident| {
        // A checkout on Windows may lack the link to that folder.
        let text = fs::read_to_string(folder.join(format!("{page}.md")));
        let text = text.map_or_else(|_| format!("See `docs/{page}.md`."), |text| relinked(&text, pages));
        quote! { #[doc = #text] pub mod #page {} }
    };
    pages.iter().map(module).collect()
}

/// Points links at the other pages' modules. Those to other files of the repository become plain text.
fn relinked(mut rest: &str, pages: &[Ident]) -> String {
    let mut text = String::new();
    while let Some((before, (target, after))) =
        rest.split_once("](").and_then(|(it, rest)| Some((it, rest.split_once(')')?)))
    {
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        let is_in_code = (text.matches("```").count() + before.matches("```").count()) % 2 == 1;
        text += &match (pages.iter().find(|page| file == format!("{page}.md")), before.rsplit_once('[')) {
            (Some(page), _) => format!("{before}](crate::manual::{page}{anchor})"),
            (None, Some((before, label))) if !is_in_code && !file.is_empty() && !file.contains("://") => {
                format!("{}{label}", before.trim_end_matches('!'))
            }
            _ => format!("{before}]({target})"),
        };
        rest = after;
    }
    text + rest
}
