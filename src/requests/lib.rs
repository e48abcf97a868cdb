//! What the page may ask of the worker: whatever compiles a mapping or reads a file.
//!
//! A request is one file here and one name in the list below. The editor's worker keeps nothing between requests, so
//! one that dies can be replaced at any time.

mod files;

pub use files::{FileRef, Files};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use trial::Setup;
pub use typing::Place;

pub trait Request: Named + Serialize + DeserializeOwned + PartialEq + Send + Sync + 'static {
    type Answer: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Runs in the worker.
    fn answer(self, files: &Files) -> Self::Answer;
}

/// What a request is called on its way to the worker.
pub trait Named {
    const NAME: &'static str;
}

macro_rules! requests {
    ($($module:ident::$request:ident,)*) => {
        $(
            pub use $module::$request;
            impl Named for $request {
                const NAME: &'static str = stringify!($request);
            }
        )*

        /// Answers a request, both as JSON.
        pub fn answer(name: &str, request: &str, files: &Files) -> serde_json::Result<String> {
            match name {
                $($request::NAME => serde_json::to_string(&serde_json::from_str::<$request>(request)?.answer(files)),)*
                _ => Err(serde::de::Error::custom("the page and its worker are from different releases")),
            }
        }
    };
}

mod check;
mod mapper;
mod start;
mod trial;
mod typing;
mod whole_file;

requests! {
    check::Check,
    mapper::Declarations,
    mapper::DescribeRecords,
    mapper::ListRecords,
    mapper::ProfileSample,
    mapper::Propose,
    mapper::TryOut,
    start::Inspect,
    trial::Explain,
    trial::FirstRows,
    trial::OfferTest,
    typing::Complete,
    typing::HoverAt,
    whole_file::CloseSession,
    whole_file::OpenSession,
    whole_file::ReadPiece,
}
