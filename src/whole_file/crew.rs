//! The pool of workers that read whole files. The one that answers the editor is not among them.

use std::cell::{Cell, RefCell};

use gloo::timers::callback::Timeout;
use leptos::prelude::window;
use leptos::task::spawn_local;
use requests::CloseSession;

use crate::ask::Remote;

/// Past this, reading the file sets the pace and more workers only take memory.
const MOST_WORKERS: usize = 12;
/// How long a worker may go on with a run that nobody wants, in milliseconds.
const GRACE: u32 = 1000;

thread_local! {
    static IDLE: RefCell<Vec<Remote>> = RefCell::default();
    static HIRED: Cell<usize> = const { Cell::new(0) };
}

pub fn cores() -> usize {
    (window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS)
}

/// Starts the workers before there is a file for them.
pub fn warm_up() {
    IDLE.with_borrow_mut(|idle| idle.resize_with(cores().saturating_sub(HIRED.get()), Remote::start));
}

/// The workers of one run. They go back to the pool when it is dropped.
#[derive(Default)]
pub struct Crew(Vec<Remote>);

impl Crew {
    pub fn hire(&mut self) -> &Remote {
        let idle = IDLE.with_borrow_mut(|idle| {
            idle.retain(|worker| !worker.has_stopped());
            idle.pop()
        });
        HIRED.set(HIRED.get() + 1);
        self.0.push_mut(idle.unwrap_or_else(Remote::start))
    }

    pub fn least_busy(&self) -> Option<&Remote> {
        self.0.iter().min_by_key(|worker| worker.unanswered())
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        HIRED.set(HIRED.get() - self.0.len());
        self.0.drain(..).for_each(|worker| spawn_local(release(worker)));
    }
}

async fn release(worker: Remote) {
    let late = worker.clone();
    let _deadline = Timeout::new(GRACE, move || late.stop());
    if worker.send(&CloseSession).wait().await.is_ok() {
        IDLE.with_borrow_mut(|idle| {
            idle.push(worker);
            idle.truncate(cores());
        });
    }
}
