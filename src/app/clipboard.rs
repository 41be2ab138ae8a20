//! Patterns to and from the system's clipboard.

use super::desk::Desk;
use crate::error::{Error, Result};
use crate::format::{self, Format, Loaded, Opened, ReadOptions};
use crate::text::counted;

impl Desk<'_> {
    fn with_clipboard(&mut self, ending: fn(&mut Desk, Loaded) -> Result<()>) -> Result<()> {
        let text = self.clipboard.get_text().ok_or_else(|| Error::invalid("The clipboard holds no text."))?;
        let read = move |progress: &_| {
            format::read(text.as_bytes(), ReadOptions::default(), progress).and_then(Opened::single)
        };
        self.spawn("Opening", move |progress| read(progress).map_err(|error| error.at("Clipboard")), ending);
        Ok(())
    }

    pub fn open_clipboard(&mut self) -> Result<()> {
        self.with_clipboard(|desk, loaded| desk.open_loaded(loaded, None))
    }

    pub fn paste_clipboard(&mut self) -> Result<()> {
        self.with_clipboard(|desk, loaded| {
            desk.warn_of(loaded.warnings);
            desk.paste(&loaded.pattern)
        })
    }

    /// The cells are cut only once they are safely on the clipboard.
    pub fn copy(&mut self, cut: bool) {
        let (pattern, before) = (self.editor.selected_pattern(), (self.editor.revision(), self.editor.selection()));
        let cells = counted(pattern.population(), "cell");
        self.spawn(
            "Copying",
            move |progress| format::to_text(&pattern, Format::Rle, progress),
            move |desk, text| {
                desk.clipboard.set_text(&text);
                desk.inform(format!("{} {cells} to the clipboard, as RLE.", if cut { "Cut" } else { "Copied" }));
                if cut && before == (desk.editor.revision(), desk.editor.selection()) {
                    desk.editor.clear_inside()
                } else {
                    Ok(())
                }
            },
        );
    }
}
