//! What the page's web workers run. It is a module of its own, so that the page can start without it.

/// `web/worker.js` calls this for each piece of work.
#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn work(kind: &str, input: &str) -> String {
    lifelike::serve_in_worker(kind, input)
}

fn main() {}
