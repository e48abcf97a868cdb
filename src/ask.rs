//! Asks the worker. Requests wait here and go one at a time, so those that nobody waits for any more are never run.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use futures_channel::oneshot;
use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Array, Map};
use leptos::prelude::*;
use leptos::task::spawn_local;
use requests::{FileRef, Request};
use wasm_bindgen::JsCast;
use web_sys::{File, MessageEvent, Worker};

use crate::ui::Toasts;

/// The worker died on this request, or could not be started. The next request gets a new one.
pub struct WorkerStopped;

pub const WORKER_STOPPED: &str = "The background worker stopped, and was restarted. Your draft is safe.";

/// An answer, with the request that it answers.
pub struct Answered<R: Request> {
    pub request: Arc<R>,
    pub answer: R::Answer,
}

/// The latest answer to a request that changes.
pub struct Live<R: Request> {
    /// It stays while the next is on its way, and is `None` while there is no request.
    pub latest: ReadSignal<Option<Arc<Answered<R>>>>,
    pub is_waiting: ReadSignal<bool>,
    /// Whether the worker died on the current request.
    pub has_failed: ReadSignal<bool>,
    again: Trigger,
}

impl<R: Request> Clone for Live<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Request> Copy for Live<R> {}

impl<R: Request> Live<R> {
    pub fn with<T>(&self, read: impl FnOnce(&R::Answer) -> T) -> Option<T> {
        self.latest.with(|latest| latest.as_ref().map(|latest| read(&latest.answer)))
    }

    pub fn retry(&self) {
        self.again.notify();
    }
}

/// Asks again whenever a signal that `request` reads changes. Answers to earlier requests are dropped.
pub fn live<R: Request>(request: impl Fn() -> Option<R> + Send + Sync + 'static) -> Live<R> {
    let toasts: Toasts = expect_context();
    let request = Memo::new(move |_| request().map(Arc::new));
    let (latest, set_latest) = signal(None);
    let (is_waiting, set_waiting) = signal(false);
    let (has_failed, set_failed) = signal(false);
    let again = Trigger::new();
    Effect::new(move || {
        again.track();
        let request = request.get();
        set_waiting.set(request.is_some());
        set_failed.set(false);
        let Some(request) = request else { return set_latest.set(None) };
        // Dropped when the effect runs again, or its component goes.
        let current = StoredValue::new(());
        let is_wanted = move || !current.is_disposed();
        spawn_local(async move {
            let answer = ask_while(&*request, is_wanted).await;
            if !is_wanted() {
                return;
            }
            set_waiting.set(false);
            set_failed.set(answer.is_err());
            set_latest.set(answer.ok().map(|answer| Arc::new(Answered { request, answer })));
            if has_failed.get_untracked() {
                toasts.error(WORKER_STOPPED);
            }
        });
    });
    Live { latest, is_waiting, has_failed, again }
}

pub async fn ask<R: Request>(request: &R) -> Result<R::Answer, WorkerStopped> {
    ask_while(request, || true).await
}

async fn ask_while<R: Request>(
    request: &R,
    is_wanted: impl Fn() -> bool + 'static,
) -> Result<R::Answer, WorkerStopped> {
    let body = serde_json::to_string(request).map_err(|_| WorkerStopped)?;
    let (reply, answer) = oneshot::channel();
    LINE.with_borrow_mut(|line| {
        line.waiting.push_back(Job { name: R::NAME, body, is_wanted: Box::new(is_wanted), reply });
        line.advance();
    });
    serde_json::from_str(&answer.await.map_err(|_| WorkerStopped)?).map_err(|_| WorkerStopped)
}

/// Lets requests name a file. Only its handle is kept.
pub fn share(file: &File) -> FileRef {
    LINE.with_borrow(|line| {
        let id = line.files.size();
        line.files.set(&id.into(), file);
        FileRef { id, name: file.name(), size: file.size() as u64 }
    })
}

/// Starts the worker before anything is asked of it.
pub fn warm_up() {
    LINE.with_borrow_mut(Line::advance);
}

thread_local! {
    static LINE: RefCell<Line> = RefCell::default();
}

struct Job {
    name: &'static str,
    body: String,
    is_wanted: Box<dyn Fn() -> bool>,
    reply: oneshot::Sender<String>,
}

#[derive(Default)]
struct Line {
    worker: Option<(Worker, [EventListener; 2])>,
    state: State,
    waiting: VecDeque<Job>,
    files: Map,
}

#[derive(Default)]
enum State {
    #[default]
    Starting,
    Idle,
    Working(oneshot::Sender<String>),
}

impl Line {
    fn advance(&mut self) {
        let Some((worker, _)) = &self.worker else { return self.start() };
        self.waiting.retain(|job| (job.is_wanted)());
        if matches!(self.state, State::Idle)
            && let Some(job) = self.waiting.pop_front()
        {
            self.state = State::Working(job.reply);
            if worker.post_message(&Array::of3(&job.name.into(), &job.body.into(), &self.files)).is_err() {
                self.on_death();
            }
        }
    }

    fn start(&mut self) {
        let Ok(worker) = Worker::new("worker_loader.js") else { return self.waiting.clear() };
        let on_message = EventListener::new(&worker, "message", |event| {
            let answer = event.unchecked_ref::<MessageEvent>().data().as_string();
            LINE.with_borrow_mut(|line| line.on_answer(answer.unwrap_or_default()));
        });
        let cancellable = EventListenerOptions::enable_prevent_default();
        let on_error = EventListener::new_with_options(&worker, "error", cancellable, |event| {
            event.prevent_default();
            LINE.with_borrow_mut(Line::on_death);
        });
        self.worker = Some((worker, [on_message, on_error]));
    }

    fn on_answer(&mut self, answer: String) {
        if let State::Working(reply) = std::mem::replace(&mut self.state, State::Idle) {
            _ = reply.send(answer);
        }
        self.advance();
    }

    fn on_death(&mut self) {
        if let Some((worker, _)) = self.worker.take() {
            worker.terminate();
        }
        match std::mem::take(&mut self.state) {
            // One that cannot start would fail again at once.
            State::Starting => self.waiting.clear(),
            State::Idle | State::Working(_) => self.advance(),
        }
    }
}
