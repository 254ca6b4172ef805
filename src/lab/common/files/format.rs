//! JSON files that say what they are, and their version.

use anyhow::{anyhow, ensure, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The two keys that open each of our JSON files.
#[derive(Serialize, Deserialize)]
pub struct Tag {
    pub format: String,
    pub version: u64,
}

impl Tag {
    /// The version of a file of this format, which must not be past the `newest`.
    pub fn version_of(text: &str, format: &str, newest: u64) -> Result<u64> {
        let Self { format: found, version } = parse_json(text)?;
        ensure!(found.eq_ignore_ascii_case(format), "this is not a {format} file");
        ensure!(
            (1..=newest).contains(&version),
            "this program reads up to version {newest}, not {version}"
        );
        Ok(version)
    }

    /// The text of a file with this tag.
    pub fn with(self, content: &impl Serialize) -> String {
        #[derive(Serialize)]
        struct Tagged<'a, T> {
            #[serde(flatten)]
            tag: Tag,
            #[serde(flatten)]
            content: &'a T,
        }
        serde_json::to_string(&Tagged { tag: self, content }).expect("every key is a string") + "\n"
    }
}

pub trait Format: Serialize + DeserializeOwned {
    const NAME: &'static str;
    const VERSION: u64;

    /// Turns what an older version held into today's meaning.
    fn migrate(&mut self, _version: u64) {}

    fn to_json(&self) -> String {
        Tag { format: Self::NAME.into(), version: Self::VERSION }.with(self)
    }

    fn from_json(text: &str) -> Result<Self> {
        let version = Tag::version_of(text, Self::NAME, Self::VERSION)?;
        let mut content: Self = parse_json(text)?;
        content.migrate(version);
        Ok(content)
    }
}

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| match early_end(text) {
        Some(end) => anyhow!("the file is cut off: {end}"),
        None => error.into(),
    })
}

/// The error of some JSON that ends too early. It is read as a `Value`, because a type that skips a
/// field reports half a number there as an invalid one.
pub fn early_end(text: &str) -> Option<serde_json::Error> {
    serde_json::from_str::<serde_json::Value>(text).err().filter(serde_json::Error::is_eof)
}
