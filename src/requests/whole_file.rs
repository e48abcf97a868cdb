//! The requests of a run over the whole file. Alone among requests, they leave something in the worker: its session.

use std::cell::RefCell;

use fieldloom_assist::whole_file::{Order, Piece, Purpose, Session};
use fieldloom_engine::Ledger;
use fieldloom_formats::ReadError;
use serde::{Deserialize, Serialize};

use crate::files::reading_up_to;
use crate::{Files, Request, Setup};

thread_local! {
    static SESSION: RefCell<Option<Result<Session, ReadError>>> = const { RefCell::new(None) };
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct OpenSession {
    pub setup: Setup,
    pub purpose: Purpose,
}

impl Request for OpenSession {
    type Answer = Result<Option<Ledger>, ReadError>;

    fn answer(self, files: &Files) -> Self::Answer {
        SESSION.set(self.setup.run(files, |trial| Some(Session::open(&trial, self.purpose))));
        with_session(Session::divide)
    }
}

/// An export's bytes are attached to the answer.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ReadPiece(pub Order);

impl Request for ReadPiece {
    type Answer = Result<Piece, ReadError>;

    fn answer(self, files: &Files) -> Self::Answer {
        let end = self.0.range.as_ref().map(|(_, end)| *end);
        let (piece, bytes) = reading_up_to(end, || with_session(|session| session.read(self.0)))?;
        files.attach(&bytes);
        Ok(piece)
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct CloseSession;

impl Request for CloseSession {
    type Answer = ();

    fn answer(self, _: &Files) {
        SESSION.set(None);
    }
}

fn with_session<T>(work: impl FnOnce(&mut Session) -> T) -> Result<T, ReadError> {
    SESSION.with_borrow_mut(|session| {
        let session = session.as_mut().ok_or_else(|| ReadError::new("the file is not open"))?;
        session.as_mut().map(work).map_err(|error| error.clone())
    })
}
