//! Actions: commands with a name and keys. The menus, the buttons, the palette and the list of keys all show them.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::app::platform::shortcut::Shortcut;

/// For each action that the user has given other keys, those keys.
pub const KEYS: Setting<BTreeMap<String, Vec<String>>> = Setting::new("keys", default);

pub fn plugin(app: &mut App) {
    app.add_setting(KEYS).add_command(perform).add_command(bind);
    app.add_systems(Update, assign_keys.run_if(resource_changed::<Settings>).before(AppSet::Input));
}

/// Declares a feature's actions, as a constant for each and as `ACTIONS` for `app.add_actions`. A row reads:
///
/// ```text
/// ID Menu place "Name" ["Key", …] (REPEATS) if usable, is on, => command;
/// ```
///
/// - `ID`, in lower case, names the action in the settings file, so it stays as it is.
/// - `place` orders the menu, and a line is drawn between the tens. With 0 the action is left out of the menu.
/// - The keys are those of Linux and Windows. `platform/system.rs` says which stand in for them elsewhere.
/// - `(REPEATS)` makes a held key do it again. `if` says when it can be used, and `is` when it has a tick. Both see
///   the [`Now`] that is named at the top of the table. All three are optional.
macro_rules! actions {
    ($now:ident; $(
        $id:ident $menu:ident $place:literal $name:literal [$($key:literal),*] $(($repeats:ident))?
        $(if $enabled:expr,)? $(is $on:expr,)? => $command:expr;
    )*) => {
        $(const $id: Action = Action {
            id: stringify!($id),
            name: $name,
            menu: Menu::$menu,
            place: $place,
            keys: &[$($key),*],
            repeats: actions!(@or $($repeats,)? false),
            command: |_| $command.into(),
            is_enabled: actions!(@or $(|$now| $enabled,)? |_| true),
            is_on: actions!(@or $(Some(|$now| $on),)? None),
            switch: None,
        };)*
        const ACTIONS: &[Action] = &[$($id),*];
    };
    (@or $first:expr $(, $rest:expr)?) => { $first };
}
pub(crate) use actions;

pub const REPEATS: bool = true;

/// A menu of the top bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Menu {
    File,
    Edit,
    Select,
    Run,
    View,
    Help,
}

impl Menu {
    pub const ALL: [Self; 6] = [Self::File, Self::Edit, Self::Select, Self::Run, Self::View, Self::Help];
}

/// A row of an [`actions!`] table.
#[derive(Clone, Copy)]
pub struct Action {
    pub id: &'static str,
    pub name: &'static str,
    pub menu: Menu,
    pub place: u8,
    pub keys: &'static [&'static str],
    pub repeats: bool,
    pub command: fn(&Action) -> AnyCommand,
    pub is_enabled: fn(&Now) -> bool,
    pub is_on: Option<fn(&Now) -> bool>,
    /// The setting that it flips, in place of `is_on`.
    pub switch: Option<Switch>,
}

impl Action {
    pub fn flipping(switch: Switch) -> Self {
        let Switch { key, name, place, keys, .. } = switch;
        Self {
            id: key.rsplit('.').next().unwrap_or(key),
            name,
            menu: Menu::View,
            place,
            keys,
            repeats: false,
            command: |action| action.switch.expect("it is set below").into(),
            is_enabled: |_| true,
            is_on: None,
            switch: Some(switch),
        }
    }

    pub fn command(&self) -> AnyCommand {
        (self.command)(self)
    }
}

/// A document, with a view of the whole world that changes nothing. It dereferences to the document's editor.
#[derive(Deref)]
pub(crate) struct Now<'w> {
    #[deref]
    document: &'w Document,
    pub entity: Entity,
    world: &'w World,
}

impl<'w> Now<'w> {
    pub fn of(world: &'w World, entity: Entity) -> Option<Self> {
        Some(Self { document: world.get(entity)?, entity, world })
    }

    /// That of the document on show. There is always one, once the app has started.
    pub fn shown(world: &'w World) -> Option<Self> {
        let Tabs { open, closed, .. } = world.resource();
        Self::of(world, *open.iter().chain(closed).find(|&&tab| world.get::<Active>(tab).is_some())?)
    }

    pub fn resource<R: Resource>(&self) -> &'w R {
        self.world.resource()
    }

    /// A component that all documents have.
    pub fn get<C: Component>(&self) -> &'w C {
        self.world.get(self.entity).expect("all documents have it")
    }

    pub fn find<C: Component>(&self) -> Option<&'w C> {
        self.world.get(self.entity)
    }

    pub fn has<C: Component>(&self) -> bool {
        self.find::<C>().is_some()
    }

    pub fn shows(&self, panel: &str) -> bool {
        self.resource::<Panels>().is_open(panel)
    }
}

/// An action with its keys here, and its state as of the last frame.
pub struct ActionState {
    pub action: Action,
    pub keys: Vec<Shortcut>,
    pub is_enabled: bool,
    /// For an action that switches something.
    pub is_on: Option<bool>,
}

/// A row of a menu or of the palette.
pub struct Row {
    pub icon: &'static str,
    pub name: String,
    /// In a menu it is the tooltip. The palette finds the row by it too.
    pub details: String,
    pub key: String,
    pub is_enabled: bool,
    pub command: AnyCommand,
}

impl Row {
    pub fn new(name: String, details: &str, command: impl Into<AnyCommand>) -> Self {
        Self { icon: "", name, details: details.into(), key: String::new(), is_enabled: true, command: command.into() }
    }

    /// A menu's rows for the latest few of a list of files.
    pub fn recent<C: Command>(paths: Vec<PathBuf>, command: fn(PathBuf) -> C) -> Vec<Self> {
        let row = |path: PathBuf| Self {
            icon: icons::CLOCK_COUNTER_CLOCKWISE,
            ..Self::new(excerpt(&printable_name(&path)), &printable_path(&path), command(path))
        };
        paths.into_iter().take(5).map(row).collect()
    }
}

/// Gives rows that are not actions, for a place in a menu or else for the palette.
type MoreRows = (Option<(Menu, u8)>, fn(&Now) -> Vec<Row>);

/// The actions of all features, in the order of the menus.
#[derive(Resource, Default)]
pub struct Actions {
    pub all: Vec<ActionState>,
    pub more_rows: Vec<MoreRows>,
    pub system: System,
    /// The id of the action that the next key is to be bound to.
    pub rebinding: Option<&'static str>,
}

impl Actions {
    pub fn add(&mut self, actions: &[Action]) {
        self.all.extend(actions.iter().map(|&action| ActionState {
            action,
            keys: Vec::new(),
            is_enabled: true,
            is_on: None,
        }));
        self.all.sort_by_key(|ActionState { action, .. }| (action.menu, action.place == 0, action.place));
    }

    pub fn find(&self, id: &str) -> Option<&ActionState> {
        self.all.iter().find(|state| state.action.id.eq_ignore_ascii_case(id))
    }

    pub fn with_key(&self, shortcut: Shortcut) -> Option<&Action> {
        self.all.iter().find(|state| state.keys.contains(&shortcut)).map(|state| &state.action)
    }

    pub fn name_of(&self, shortcut: Shortcut) -> String {
        shortcut.name_on(self.system.keyboard())
    }

    /// The key to name in a menu or a tooltip, or an empty text.
    pub fn first_key_of(&self, action: &Action) -> String {
        self.find(action.id).and_then(|state| state.keys.first()).map(|&key| self.name_of(key)).unwrap_or_default()
    }

    pub fn row(&self, state: &ActionState) -> Row {
        let icon = if state.is_on == Some(true) { icons::CHECK } else { "" };
        let plain = Row::new(state.action.name.into(), "", state.action.command());
        Row { icon, key: self.first_key_of(&state.action), is_enabled: state.is_enabled, ..plain }
    }

    /// Asks each action whether it can be used, and whether it is on.
    pub(super) fn refresh(&mut self, now: &Now) {
        for ActionState { action, is_enabled, is_on, .. } in &mut self.all {
            *is_enabled = (action.is_enabled)(now);
            let is_set = action.switch.map(|switch| now.resource::<Settings>().is_on(switch));
            *is_on = is_set.or_else(|| action.is_on.map(|is_on| is_on(now)));
        }
    }
}

/// A key that the user has given to one action is taken from any other.
fn assign_keys(settings: Res<Settings>, system: Res<System>, mut actions: ResMut<Actions>) {
    let choices = settings.get(KEYS);
    let chosen_for = |action: &Action| -> Option<Vec<Shortcut>> {
        Some(choices.get(&action.id.to_lowercase())?.iter().filter_map(|text| Shortcut::parse(text)).collect())
    };
    let taken: Vec<_> = actions.all.iter().filter_map(|state| chosen_for(&state.action)).flatten().collect();
    actions.system = *system;
    for ActionState { action, keys, .. } in &mut actions.all {
        let usual = system.keys_for(action.keys).into_iter().filter(|key| !taken.contains(key));
        *keys = chosen_for(action).unwrap_or_else(|| usual.collect());
    }
}

/// Does the action with this id, if any feature has one.
pub struct Perform(pub &'static str);

impl Command for Perform {}

fn perform(In(Perform(id)): In<Perform>, actions: Res<Actions>, mut sender: Sender) -> Result<()> {
    if let Some(state) = actions.find(id) {
        sender.send(state.action.command());
    }
    Ok(())
}

/// Changes the keys of actions, which it names by their ids.
pub enum Bind {
    /// The next key is for this action.
    Await(Option<&'static str>),
    /// Gives an action one key, or none.
    Key(&'static str, Option<Shortcut>),
    UsualKeys,
}

impl Command for Bind {}

fn bind(
    In(command): In<Bind>,
    mut actions: ResMut<Actions>,
    mut settings: ResMut<Settings>,
    mut sender: Sender,
) -> Result<()> {
    actions.rebinding = None;
    match command {
        Bind::Await(id) => actions.rebinding = id,
        Bind::UsualKeys => settings.set(KEYS, default()),
        Bind::Key(id, shortcut) => {
            if let Some(shortcut) = shortcut
                && let Some(loser) = actions.with_key(shortcut).filter(|loser| loser.id != id)
            {
                sender.inform(format!("{} no longer does “{}”.", actions.name_of(shortcut), loser.name));
            }
            let keys: Vec<_> = shortcut.iter().map(ToString::to_string).collect();
            let mut choices = settings.get(KEYS);
            choices.values_mut().for_each(|others| others.retain(|key| !keys.contains(key)));
            choices.insert(id.to_lowercase(), keys);
            settings.set(KEYS, choices);
        }
    }
    Ok(())
}
