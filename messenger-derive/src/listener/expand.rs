//! Writes what declares a listener type as saved or transient.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use super::check::Instance;
use super::parse::{OldSaves, Options};
use crate::names::snake_case;
use crate::options::private_module;
use crate::saved::{if_serde, where_storable};
use crate::syntax::{inherited_attributes, type_text};

pub(super) fn listener(item: &DeriveInput, options: &Options, instances: &[Instance]) -> Option<TokenStream> {
    let private = private_module(options.krate.as_ref());
    let entries = if let Some(save) = &options.save {
        if_serde(&private, save, &instances.iter().map(|it| saved(item, options, it, &private)).collect())
    } else {
        options.transient.as_ref()?;
        let types = instances.iter().map(|instance| &instance.ty);
        quote!(#(#private::submit!(#private::DeclaredListener::transient::<#types>());)*)
    };
    let inherited = inherited_attributes(&item.attrs);
    Some(quote!(#inherited const _: () = { #entries };))
}

fn saved(
    item: &DeriveInput,
    options: &Options,
    Instance { ty, suffix }: &Instance,
    private: &TokenStream,
) -> TokenStream {
    let rust_name = type_text(ty).replace("r#", "");
    let naming = options.names.naming(private, &snake_case(&item.ident), suffix, &rust_name, item.ident.span());
    let old_saves = match options.old_saves {
        None => quote!(Unsaid),
        Some((_, OldSaves::Keep)) => quote!(Keep),
        Some((_, OldSaves::End)) => quote!(End),
    };
    let bounds = where_storable(private, [ty]);
    quote! {
        #[automatically_derived]
        impl #private::SavedListener for #ty #bounds {
            const NAMING: #private::StableName = #naming;
            const OLD_SAVES: #private::OldSaves = #private::OldSaves::#old_saves;
        }
        #private::submit!(#private::DeclaredListener::saved::<#ty>());
        #private::submit!(#private::declare_listener::<#ty>());
    }
}
