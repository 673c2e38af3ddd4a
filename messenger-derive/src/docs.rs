//! What the library's own rustdoc needs. Users never call these.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, ExprLit, Ident, ImplItem, ItemImpl, Lit, parse_quote};

/// `Context` shares methods with `Messenger`, whose examples call them on a messenger. Each gives way to a link.
pub(crate) fn without_examples(mut block: ItemImpl) -> TokenStream {
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let (count, mut is_example) = (method.attrs.len(), false);
        method.attrs.retain(|attribute| {
            let is_fence = line_of(attribute).is_some_and(|line| line.trim_start().starts_with("```"));
            is_example ^= is_fence;
            !is_example && !is_fence
        });
        if method.attrs.len() < count {
            let link = format!("\n[`Messenger::{0}`](crate::Messenger::{0}) has an example.", method.sig.ident);
            let heading = method.attrs.iter().position(|it| line_of(it).is_none_or(|line| line.starts_with(" # ")));
            method.attrs.insert(heading.unwrap_or(method.attrs.len()), parse_quote!(#[doc = #link]));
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
