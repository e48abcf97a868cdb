//! A workspace's versions, feeds and batches, in the format that `docs/workspace.md` describes.
//!
//! Nothing here writes, or knows the time. A [`Workspace`] reads a [`Store`], and answers a request for a change with
//! the [`Write`]s that make it. The host makes them in order; if one meets a conflict, it reads again and asks again.
//!
//! ```
//! use fieldloom_workspace::{Contents, Definitions, Name, Publication, Signature, Snapshot, Workspace};
//!
//! let mut store = Snapshot::default();
//! let name: Name = "roster".parse()?;
//! let text = "target: member\nmappings:\n  - {target: externalId, source: id}\n";
//! let publication = Publication {
//!     contents: Contents::gather(text, &Definitions::default()),
//!     signature: Signature { publisher: "Ada".into(), time: "2027-01-02T08:00:00Z".into(), note: String::new() },
//!     link_folder: "mappings".into(),
//! };
//! let (number, writes) = Workspace::open(&store)?.publish(&name, &publication)?;
//! assert!(writes.into_iter().all(|write| store.apply(write).is_ok()));
//! assert_eq!(Workspace::open(&store)?.active(&name)?, number);
//! # Ok::<(), fieldloom_workspace::Error>(())
//! ```

mod batches;
mod contents;
mod error;
mod feeds;
mod format;
mod hash;
mod name;
pub mod paths;
mod store;
mod versions;

pub use batches::{Batch, Counts, Ending, FileRecord};
pub use contents::{Contents, Definitions};
pub use error::Error;
pub use feeds::Feed;
pub use hash::Hasher;
pub use name::Name;
pub use store::{Conflict, Snapshot, Store, Write};
pub use versions::{Activation, Publication, Signature};

/// A store that is known to be in a format that this release reads.
pub struct Workspace<'s> {
    store: &'s dyn Store,
    states_format: bool,
}

impl<'s> Workspace<'s> {
    /// An empty store is an empty workspace.
    pub fn open(store: &'s dyn Store) -> Result<Self, Error> {
        let stated = store.read(paths::FORMAT)?;
        stated.as_deref().map_or(Ok(()), format::check_file)?;
        Ok(Self { store, states_format: stated.is_some() })
    }

    pub fn has_draft(&self, name: &Name) -> Result<bool, Error> {
        Ok(self.store.read(&paths::draft(name))?.is_some())
    }

    /// The first change to a workspace also says which format it is in.
    fn change(&self, write: Write) -> Vec<Write> {
        let format = || Write::Swap { path: paths::FORMAT.into(), expected: None, bytes: format::file() };
        (!self.states_format).then(format).into_iter().chain([write]).collect()
    }
}
