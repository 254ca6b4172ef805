//! A node is a piece of the bundle that lives or dies as a whole.

use super::paths::Path;
use super::symbols::Symbols;
use crate::package::CrateId;
use proc_macro2::{Span, TokenStream};
use std::collections::BTreeSet;

/// An index into `Index::nodes`.
pub type NodeId = usize;

/// The bundle's root module, which counts as its own parent.
pub const ROOT: NodeId = 0;

pub enum Kind {
    Module,
    /// A struct, an enum or a union.
    Type,
    Trait {
        /// The names by which code can use the trait without naming it.
        member_names: Vec<String>,
    },
    /// A function, a constant, a static or a type alias.
    Value,
    /// A leaf of a `use` tree that has a name.
    Import {
        path: Path,
    },
    /// A leaf of a `use` tree that is `*`.
    Glob {
        path: Path,
    },
    Impl {
        /// The paths in its trait and in its type, except those of its generic parameters.
        header_paths: BTreeSet<Path>,
        /// An inherent block has a node for each member. A block for a trait is one node.
        is_inherent: bool,
    },
    /// An item of an inherent `impl` block.
    Member {
        block: NodeId,
    },
    MacroRules {
        /// The name by which code calls it. Linking gave an exported macro a longer one.
        called_as: String,
        exported_by: Option<CrateId>,
    },
    /// A macro call, a `const _` or an `extern` item. It is not known what these define.
    Opaque {
        /// Every name in it, and in the rules of the macros that it may call.
        possible_names: BTreeSet<String>,
    },
}

pub struct Node {
    pub kind: Kind,
    /// Empty for what has no name, such as an `impl` block.
    pub name: String,
    /// The module that holds it.
    pub parent: NodeId,
    pub is_private: bool,
    /// The code that is live if the node is. Modules and imports have none.
    pub code: TokenStream,
    pub symbols: Symbols,
    /// The leaves of the `use` items inside its code.
    pub local_imports: Vec<NodeId>,
    /// Whether it is among another node's `local_imports`, and so lives and dies with that node.
    pub is_local_import: bool,
}

impl Node {
    pub fn new(kind: Kind, name: String, parent: NodeId, code: TokenStream) -> Self {
        Self {
            kind,
            name,
            parent,
            is_private: false,
            symbols: Symbols::of(code.clone()),
            code,
            local_imports: Vec::new(),
            is_local_import: false,
        }
    }

    /// Where its code starts.
    pub fn span(&self) -> Span {
        self.code.clone().into_iter().next().map_or(Span::call_site(), |first| first.span())
    }

    pub fn is_module(&self) -> bool {
        matches!(self.kind, Kind::Module)
    }

    pub fn is_type_or_trait(&self) -> bool {
        matches!(self.kind, Kind::Type | Kind::Trait { .. })
    }

    pub fn is_macro_rules(&self) -> bool {
        matches!(self.kind, Kind::MacroRules { .. })
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, Kind::Opaque { .. })
    }

    /// The names that call this node, if it is a macro.
    pub fn macro_names(&self) -> Vec<&str> {
        match &self.kind {
            Kind::MacroRules { called_as, .. } => vec![&self.name, called_as],
            _ => Vec::new(),
        }
    }
}
