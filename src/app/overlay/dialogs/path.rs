//! The path field that stands in where the system has no file dialog.

use bevy_egui::egui::Ui;

use super::{Answer, Dialog, answer, buttons, focused_field};
use crate::app::errands::Errand;
use crate::app::overlay::widgets::error_label;
use crate::error::Error;
use crate::format::{Target, check_destination};

pub(super) fn show(
    ui: &mut Ui,
    errand: &Errand,
    text: &mut String,
    error: &mut Option<String>,
    may_replace: &mut bool,
) -> Option<Answer> {
    ui.heading(errand.title());
    if focused_field(ui, text, "The path of the file").changed() {
        (*error, *may_replace) = (None, false);
    }
    let is_opening = matches!(errand, Errand::Open);
    if matches!(errand, Errand::Save { .. }) {
        ui.weak("End it in .rle, .mc, .cells or .lif, with or without .gz");
    }
    error_label(ui, error.as_ref());
    buttons(
        ui,
        &[if is_opening {
            "Open"
        } else if *may_replace {
            "Replace"
        } else {
            "Save"
        }],
    )?;
    let typed = text.trim().trim_matches(['"', '\'']);
    let at_home = typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let path = errand.completed(at_home.unwrap_or_else(|| typed.into()));
    let objection = match errand {
        Errand::Open => (!path.is_file()).then(|| Error::invalid("There is no such file.")),
        _ if path.is_file() && !std::mem::replace(may_replace, true) => {
            Some(Error::invalid("This file exists. Replace it?"))
        }
        Errand::Save { .. } => check_destination(&path).and_then(|()| Target::new(&path, None)).err(),
        _ => check_destination(&path).err(),
    };
    if let Some(objection) = objection {
        *error = Some(objection.to_string());
        return None;
    }
    answer(|desk, dialog| if let Dialog::Path { errand, .. } = dialog { desk.run_errand(errand, path) } else { Ok(()) })
}
