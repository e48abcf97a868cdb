//! A Web Lock, which one tab holds at a time.

use futures_channel::oneshot;
use js_sys::{Object, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};

#[wasm_bindgen]
extern "C" {
    type LockManager;

    #[wasm_bindgen(method)]
    fn request(this: &LockManager, name: &str, options: &Object, on_granted: &JsValue) -> Promise;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Wait,
    Steal,
}

/// Dropping it gives up the lock, or the place in the queue for it.
pub struct Claim(#[expect(dead_code, reason = "dropping it is the signal")] oneshot::Sender<()>);

pub fn claim(
    name: &str,
    manner: Manner,
    on_held: impl FnOnce() + 'static,
    on_stolen: impl FnOnce() + 'static,
) -> Claim {
    let (claim, mut released) = oneshot::channel();
    // Only a secure context has locks. Elsewhere every tab may edit, and follows what the others write.
    let Some(locks) = Reflect::get(&window().navigator(), &"locks".into()).ok().filter(JsValue::is_object) else {
        on_held();
        return Claim(claim);
    };
    let on_granted = Closure::once_into_js(move || {
        future_to_promise(async move {
            if released.try_recv().is_ok() {
                on_held();
                _ = released.await;
            }
            Ok(JsValue::UNDEFINED)
        })
    });
    let options = Object::new();
    _ = Reflect::set(&options, &"steal".into(), &(manner == Manner::Steal).into());
    let request = locks.unchecked_into::<LockManager>().request(name, &options, &on_granted);
    spawn_local(async move {
        if JsFuture::from(request).await.is_err() {
            on_stolen();
        }
    });
    Claim(claim)
}
