//! The names and paths that crates and their macros have in the bundle.

use crate::package::{CrateId, Package, BINARY};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ItemExternCrate;

/// The module that holds a library. A number tells two versions of one crate apart.
pub fn module_name(package: &Package, id: CrateId) -> Ident {
    let name = package.crates[id].name_in_code();
    let earlier_libraries = package.library_ids().take_while(|&other| other < id);
    match earlier_libraries.filter(|&other| package.crates[other].name_in_code() == name).count() {
        0 => format_ident!("{name}_lib"),
        namesakes => format_ident!("{name}_lib{}", namesakes + 1),
    }
}

/// Exported macros all land in the bundle's root, so each gets its library's name as a prefix.
pub fn exported_macro_name(package: &Package, library: CrateId, name: &Ident) -> Ident {
    format_ident!("{}_{name}", module_name(package, library), span = name.span())
}

/// The path that leads to a crate from anywhere in the bundle.
pub fn path_to_crate(package: &Package, id: CrateId) -> TokenStream {
    let krate = &package.crates[id];
    if krate.codingame_version().is_some() {
        let name = format_ident!("{}", krate.name_in_code());
        quote!(::#name)
    } else if id == BINARY {
        quote!(crate)
    } else {
        let module = module_name(package, id);
        quote!(crate::#module)
    }
}

/// Whether `name` means this crate with no alias: CodinGame has the crate under that name.
pub fn is_in_extern_prelude(package: &Package, id: CrateId, name: &str) -> bool {
    let krate = &package.crates[id];
    krate.codingame_version().is_some() && krate.name_in_code() == name
}

/// The path that replaces an `extern crate` of the crate `user`. `None` if the item can stay.
pub fn path_for_extern_crate(
    package: &Package,
    user: CrateId,
    import: &ItemExternCrate,
) -> Option<TokenStream> {
    if import.ident == "self" {
        return Some(path_to_crate(package, user));
    }
    let dependency = package.crates[user].dependency(&import.ident)?;
    if is_in_extern_prelude(package, dependency, &import.ident.to_string()) {
        return None;
    }
    Some(path_to_crate(package, dependency))
}

/// The name that an `extern crate` declares.
pub fn imported_name(import: &ItemExternCrate) -> &Ident {
    match &import.rename {
        Some((_, alias)) => alias,
        None => &import.ident,
    }
}
