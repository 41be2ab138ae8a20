//! What features plug into. It knows none of them.
//!
//! A feature imports [`prelude`], and adds itself by the methods of [`register::Register`].
//!
//! Each frame goes like this. [`input`] turns keys and the pointer into commands. [`command`] carries those out in the
//! order in which they were sent. The game draws the result. Then [`overlay`] lays out the menus and panels, which
//! read the world and change it only by sending more commands.

mod accessibility;
mod actions;
mod choose_file;
mod command;
mod documents;
mod input;
mod jobs;
mod launch;
mod messages;
mod overlay;
pub mod prelude;
mod register;
mod settings;
pub mod window;

use prelude::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<System>().init_resource::<Wake>().init_resource::<SoupRecipe>();
    app.init_resource::<Wishes>().init_resource::<PageAddress>();
    app.add_plugins((crate::app::platform::clipboard::plugin, command::plugin, settings::plugin, actions::plugin));
    app.add_plugins((overlay::plugin, input::plugin, jobs::plugin, documents::plugin, choose_file::plugin));
    app.add_plugins(launch::plugin).add_command(messages::copy_text);
}
