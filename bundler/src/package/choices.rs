//! What to bundle, from the command line and from `[package.metadata.bundler]`.

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(clap::Args)]
pub struct Choices {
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

impl Choices {
    /// The manifest's options, with these choices where the command line makes one.
    pub fn over(&self, metadata: &serde_json::Value) -> Result<Options> {
        let manifest =
            Option::<Options>::deserialize(metadata).context("in [package.metadata.bundler]")?;
        let mut options = manifest.unwrap_or_default();
        options.bin = self.bin.clone().or(options.bin);
        options.features = self.features.clone().unwrap_or(options.features);
        if self.no_default_features {
            options.default_features = Some(false);
        }
        Ok(options)
    }
}

impl Options {
    pub fn cargo_flags(&self) -> Vec<String> {
        let mut flags = vec!["--features".into(), self.features.join(",")];
        if self.default_features == Some(false) {
            flags.push("--no-default-features".into());
        }
        flags
    }
}
