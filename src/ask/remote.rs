//! One worker, which answers requests in the order in which they were sent.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Array, Map, Uint8Array};
use requests::{FileRef, Request};
use wasm_bindgen::JsCast;
use web_sys::{File, MessageEvent, Worker};

use super::WorkerStopped;

thread_local! {
    static FILES: Map = Map::new();
}

/// Lets requests name a file. Only its handle is kept.
pub fn share(file: &File) -> FileRef {
    FILES.with(|files| {
        let id = files.size();
        files.set(&id.into(), file);
        FileRef { id, name: file.name(), size: file.size() as u64 }
    })
}

/// The worker ends when the last clone is dropped.
#[derive(Clone)]
pub struct Remote(Rc<RefCell<Line>>);

#[derive(Default)]
struct Line {
    /// `None` once it has stopped.
    worker: Option<(Worker, [EventListener; 2])>,
    is_ready: bool,
    unsent: Vec<Array>,
    replies: VecDeque<oneshot::Sender<Array>>,
}

/// An answer on its way. Dropping it does not take the request back.
pub struct Reply<R>(oneshot::Receiver<Array>, std::marker::PhantomData<R>);

impl Remote {
    pub fn start() -> Self {
        let line = Rc::new(RefCell::new(Line::default()));
        let listen = |worker: &Worker, event: &'static str, handle: fn(&mut Line, &web_sys::Event)| {
            let line = Rc::downgrade(&line);
            EventListener::new_with_options(worker, event, EventListenerOptions::enable_prevent_default(), move |it| {
                it.prevent_default();
                _ = line.upgrade().map(|line| handle(&mut line.borrow_mut(), it));
            })
        };
        if let Ok(worker) = Worker::new("worker_loader.js") {
            let listeners = [listen(&worker, "message", Line::receive), listen(&worker, "error", |it, _| it.stop())];
            line.borrow_mut().worker = Some((worker, listeners));
        }
        Self(line)
    }

    pub fn send<R: Request>(&self, request: &R) -> Reply<R> {
        Reply(self.0.borrow_mut().send(R::NAME, postcard::to_allocvec(request).ok()), std::marker::PhantomData)
    }

    pub fn unanswered(&self) -> usize {
        self.0.borrow().replies.len()
    }

    pub fn has_stopped(&self) -> bool {
        self.0.borrow().worker.is_none()
    }

    pub fn stop(&self) {
        self.0.borrow_mut().stop();
    }
}

impl<R: Request> Reply<R> {
    /// With any bytes that the worker attached.
    pub async fn wait(self) -> Result<(R::Answer, Option<Uint8Array>), WorkerStopped> {
        let message = self.0.await.map_err(|_| WorkerStopped)?;
        let answer = postcard::from_bytes(&message.get(0).unchecked_into::<Uint8Array>().to_vec());
        Ok((answer.map_err(|_| WorkerStopped)?, message.get(1).dyn_into().ok()))
    }
}

impl Line {
    fn send(&mut self, name: &str, body: Option<Vec<u8>>) -> oneshot::Receiver<Array> {
        let (reply, answer) = oneshot::channel();
        if let Some(body) = body.filter(|_| self.worker.is_some()) {
            self.replies.push_back(reply);
            self.unsent.push(FILES.with(|files| Array::of3(&name.into(), &Uint8Array::from(&body[..]), files)));
            self.flush();
        }
        answer
    }

    /// A worker that is still loading would lose its messages.
    fn flush(&mut self) {
        let Some((worker, _)) = self.worker.as_ref().filter(|_| self.is_ready) else { return };
        if self.unsent.drain(..).any(|message| worker.post_message(&message).is_err()) {
            self.stop();
        }
    }

    fn receive(&mut self, event: &web_sys::Event) {
        if !std::mem::replace(&mut self.is_ready, true) {
            self.flush();
        } else if let Some(reply) = self.replies.pop_front() {
            _ = reply.send(event.unchecked_ref::<MessageEvent>().data().unchecked_into());
        }
    }

    fn stop(&mut self) {
        _ = self.worker.take().map(|(worker, _)| worker.terminate());
        self.replies.clear();
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.stop();
    }
}
