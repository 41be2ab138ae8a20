//! What a feature can add to the shell. Its systems, resources and components it adds by Bevy's own methods.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::command::{Guard, Handlers};
use super::input::escape::{WayOut, WaysOut};
use super::overlay::layout::Parts;
use super::overlay::panels::{Panel, PanelKind, PanelList};
use super::prelude::*;

/// A system that lays out a part of the overlay. Its first parameter is `InMut(ui): InMut<Ui>`.
pub trait UiSystem<M>: IntoSystem<InMut<'static, Ui>, (), M> + 'static {}

impl<M, S: IntoSystem<InMut<'static, Ui>, (), M> + 'static> UiSystem<M> for S {}

/// The methods that a feature's `plugin` calls on the `App`. Where there is a `place`, lower numbers come first.
pub trait Register {
    /// The system that carries out the commands of one type. An error that it returns is shown to the user.
    fn add_command<C: Command, M>(&mut self, system: impl IntoSystem<In<C>, Result<()>, M> + 'static) -> &mut Self;

    /// The rows of an [`actions!`] table. Each gets its keys, and a row in its menu, the palette and the list of keys.
    fn add_actions(&mut self, actions: &[Action]) -> &mut Self;

    /// An entry of the settings file.
    fn add_setting<T: Serialize + DeserializeOwned>(&mut self, setting: Setting<T>) -> &mut Self;

    /// A setting that is on or off. It also gets a checkbox in Settings, and an action that flips it.
    fn add_switch(&mut self, switch: Switch) -> &mut Self;

    /// A window over the board, which starts at a corner. [`PanelCommand`]s open and close it by its id.
    fn add_window<M>(
        &mut self,
        id: &'static str,
        title: &'static str,
        corner: Align2,
        width: f32,
        contents: impl UiSystem<M>,
    ) -> &mut Self {
        self.add_panel(id, title, PanelKind::Window { corner, width }, contents)
    }

    /// A page of the side panel, which has a tab from when it is opened until Esc.
    fn add_page<M>(&mut self, id: &'static str, title: &'static str, contents: impl UiSystem<M>) -> &mut Self {
        self.add_panel(id, title, PanelKind::Page, contents)
    }

    /// A page that always has a tab, and that does its own scrolling.
    fn add_main_page<M>(&mut self, id: &'static str, title: &'static str, contents: impl UiSystem<M>) -> &mut Self {
        self.add_panel(id, title, PanelKind::MainPage, contents)
    }

    /// A fold of the Settings page. The palette finds it by its title and its keywords.
    fn add_section<M>(
        &mut self,
        id: &'static str,
        place: u8,
        title: &'static str,
        keywords: &'static str,
        contents: impl UiSystem<M>,
    ) -> &mut Self {
        self.add_panel(id, title, PanelKind::Section { place, keywords }, contents)
    }

    /// Any of the four above.
    fn add_panel<M>(
        &mut self,
        id: &'static str,
        title: &'static str,
        kind: PanelKind,
        contents: impl UiSystem<M>,
    ) -> &mut Self;

    /// Something that is always laid out: a control in a bar, a card, or marks on the cells.
    fn add_part<M>(&mut self, zone: Zone, place: u8, part: impl UiSystem<M>) -> &mut Self;

    /// A button for an action, in the rail beside the board.
    fn add_tool_button(&mut self, place: u8, action: Action, icon: &'static str) -> &mut Self {
        self.add_part(Zone::Tools, place, move |InMut(ui): InMut<Ui>, mut controls: Controls| {
            controls.icon(ui, &action, icon);
        })
    }

    /// Rows of a menu that come and go, such as the recent files.
    fn add_menu_rows(&mut self, menu: Menu, place: u8, rows: fn(&Now) -> Vec<Row>) -> &mut Self;

    /// Rows of the palette that are not actions, such as the themes.
    fn add_palette_rows(&mut self, rows: fn(&Now) -> Vec<Row>) -> &mut Self;

    /// Something that Esc backs out of. `input/escape.rs` lists the places.
    fn add_way_out(&mut self, place: u8, way_out: WayOut) -> &mut Self;

    /// Sees each command before it is carried out, and gives it back, or another, or none.
    fn add_guard(&mut self, guard: Guard) -> &mut Self;
}

fn change<R: Resource<Mutability = bevy::ecs::component::Mutable> + Default>(
    app: &mut App,
    change: impl FnOnce(&mut R),
) -> &mut App {
    change(&mut app.world_mut().get_resource_or_init());
    app
}

impl Register for App {
    fn add_command<C: Command, M>(&mut self, system: impl IntoSystem<In<C>, Result<()>, M> + 'static) -> &mut Self {
        let system = self.register_system(system);
        change(self, |handlers: &mut Handlers| handlers.add(system))
    }

    fn add_actions(&mut self, added: &[Action]) -> &mut Self {
        change(self, |actions: &mut Actions| actions.add(added))
    }

    fn add_setting<T: Serialize + DeserializeOwned>(&mut self, setting: Setting<T>) -> &mut Self {
        change(self, |settings: &mut Settings| settings.declare(setting))
    }

    fn add_switch(&mut self, switch: Switch) -> &mut Self {
        self.add_setting(switch.setting()).add_actions(&[Action::flipping(switch)])
    }

    fn add_panel<M>(
        &mut self,
        id: &'static str,
        title: &'static str,
        kind: PanelKind,
        contents: impl UiSystem<M>,
    ) -> &mut Self {
        let contents = self.register_system(contents);
        change(self, |panels: &mut PanelList| panels.0.push(Panel { id, title, kind, contents }))
    }

    fn add_part<M>(&mut self, zone: Zone, place: u8, part: impl UiSystem<M>) -> &mut Self {
        let part = self.register_system(part);
        change(self, |parts: &mut Parts| parts.0.entry((zone, place)).or_default().push(part))
    }

    fn add_menu_rows(&mut self, menu: Menu, place: u8, rows: fn(&Now) -> Vec<Row>) -> &mut Self {
        change(self, |actions: &mut Actions| actions.more_rows.push((Some((menu, place)), rows)))
    }

    fn add_palette_rows(&mut self, rows: fn(&Now) -> Vec<Row>) -> &mut Self {
        change(self, |actions: &mut Actions| actions.more_rows.push((None, rows)))
    }

    fn add_way_out(&mut self, place: u8, way_out: WayOut) -> &mut Self {
        change(self, |ways: &mut WaysOut| ways.0.entry(place).or_default().push(way_out))
    }

    fn add_guard(&mut self, guard: Guard) -> &mut Self {
        change(self, |handlers: &mut Handlers| handlers.guards.push(guard))
    }
}
