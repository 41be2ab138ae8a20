//! What `web/page.js` does for the app. It keeps what the user gives the page until the app takes it.

use wasm_bindgen::prelude::{Closure, wasm_bindgen};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    /// `wake` is called when there is something to take. `work` does a slice of work, and says if there is more.
    pub fn connect(wake: &Closure<dyn FnMut()>, work: &Closure<dyn FnMut() -> bool>);
    /// Has `work` called between the frames until there is none.
    #[wasm_bindgen(js_name = keepWorking)]
    pub fn keep_working();

    /// Covers the board, and offers a reload.
    pub fn end();

    pub fn address() -> String;
    /// The name of the desk that this tab of the browser had before a reload.
    #[wasm_bindgen(js_name = ownDesk)]
    pub fn own_desk() -> Option<String>;
    #[wasm_bindgen(js_name = noteDesk)]
    pub fn note_desk(name: &str);
    /// Whether the page was reloaded after a crash.
    #[wasm_bindgen(js_name = hasCrashed)]
    pub fn has_crashed() -> bool;
    #[wasm_bindgen(js_name = isMac)]
    pub fn is_mac() -> bool;

    /// Whether a media query holds.
    pub fn matches(query: &str) -> bool;
    /// A trackpad's pinch since this was last asked: its factor, and its place in logical pixels.
    #[wasm_bindgen(js_name = takePinch)]
    pub fn take_pinch() -> Option<Vec<f64>>;

    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files();
    /// The names of those that were picked, dropped or pasted.
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files() -> Vec<String>;
    /// The address, if its fragment has changed.
    #[wasm_bindgen(js_name = takeLink)]
    pub fn take_link() -> Option<String>;
    /// Whether the browser has ended full screen, or refused it, since this was last asked.
    #[wasm_bindgen(js_name = takeEndOfFullScreen)]
    pub fn take_end_of_full_screen() -> bool;
    #[wasm_bindgen(js_name = takeWarnings)]
    pub fn take_warnings() -> Vec<String>;

    #[wasm_bindgen(js_name = writeClipboard)]
    pub fn write_clipboard(text: &str);
    /// What the clipboard held at the last look. `None` if that was refused.
    #[wasm_bindgen(js_name = knownClipboard)]
    pub fn known_clipboard() -> Option<String>;
    /// Whether that look is recent. If not, the page takes another, which may need the user's consent.
    #[wasm_bindgen(js_name = isClipboardKnown)]
    pub fn is_clipboard_known() -> bool;

    /// Tells a screen reader what is on the board.
    pub fn describe(text: &str);
    /// Whether there is unsaved work, and whether its recovery files have all of it.
    #[wasm_bindgen(js_name = noteWork)]
    pub fn note_work(is_unsaved: bool, is_written: bool);
}

#[wasm_bindgen(raw_module = "./mirror.js")]
extern "C" {
    /// Builds the tree of controls, which is JSON, out of elements.
    pub fn mirror(tree: &str);
    /// What has been done to those elements.
    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests() -> Vec<String>;
}
