//! What to bundle, from `[package.metadata.bundler]` and from the command line.

use anyhow::{Context, Result};
use serde::Deserialize;

// A doc comment here would become the program's description in `--help`.
#[derive(clap::Args)]
pub struct OptionFlags {
    /// The binary to bundle, if there are several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// Features to turn on, between commas
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    features: Option<Vec<String>>,
    /// Turn the default features off
    #[arg(long)]
    no_default_features: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    pub bin: Option<String>,
    features: Vec<String>,
    default_features: Option<bool>,
    /// Variables of the environment whose values `env!` may put into the bundle.
    pub env: Vec<String>,
    /// Input to which the bundle has to answer with a line.
    pub sample_input: Option<String>,
    /// Whether the bundle opens with the binary's comment and constants, readable in any form.
    pub settings_first: bool,
}

impl Options {
    /// The options in the manifest's table, which may be absent. A flag overrides its option.
    pub fn new(manifest_table: &serde_json::Value, flags: &OptionFlags) -> Result<Self> {
        let mut options = Option::<Self>::deserialize(manifest_table)
            .context("in [package.metadata.bundler]")?
            .unwrap_or_default();
        if let Some(bin) = &flags.bin {
            options.bin = Some(bin.clone());
        }
        if let Some(features) = &flags.features {
            options.features = features.clone();
        }
        if flags.no_default_features {
            options.default_features = Some(false);
        }
        Ok(options)
    }

    pub fn cargo_flags(&self) -> Vec<String> {
        let mut flags = vec!["--features".into(), self.features.join(",")];
        if self.default_features == Some(false) {
            flags.push("--no-default-features".into());
        }
        flags
    }
}
