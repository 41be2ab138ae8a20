//! The census of the universe: a page that lists its objects.

use crate::analysis::objects::inventory::Inventory;
use crate::app::shell::prelude::*;

const PAGE: &str = "census";

actions! { now;
    CENSUS Run 42 "Census of this universe" ["F7"] => TakeCensus;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(take_census).add_command(keep).add_page(PAGE, "Census", show);
    app.add_systems(Update, drop_outdated.in_set(AppSet::React));
}

struct TakeCensus;

impl Command for TakeCensus {}

/// A document's objects, for as long as its cells stay as they were.
#[derive(Component)]
struct Counted {
    inventory: Inventory,
    version: u64,
}

impl Command for Counted {}

/// It pauses, so that the objects stay where they were found.
fn take_census(_: In<TakeCensus>, document: Addressed<&Document>, mut sender: Sender) -> Result<()> {
    let (pattern, version) = (document.pattern().clone(), document.version());
    sender.send(Edit::Pause);
    sender.send(Job::doing(JobKind::Latest("Counting objects"), work::CountObjects(pattern), move |inventory| {
        Ok(Counted { inventory: inventory?, version })
    }));
    Ok(())
}

fn keep(In(counted): In<Counted>, entity: Addressed<Entity>, mut commands: Commands, mut sender: Sender) -> Result<()> {
    commands.entity(*entity).insert(counted);
    sender.send(PanelCommand::Open(PAGE));
    Ok(())
}

fn drop_outdated(documents: Query<(Entity, &Document, &Counted)>, mut commands: Commands) {
    for (entity, ..) in documents.iter().filter(|(_, document, counted)| counted.version != document.version()) {
        commands.entity(entity).remove::<Counted>();
    }
}

/// The kind of object that was last gone to, and which one of them.
type Visited = Option<(usize, usize)>;

fn show(
    InMut(ui): InMut<Ui>,
    counted_here: Option<Shown<&Counted>>,
    grid: Res<Grid>,
    mut thumbnails: Thumbnails,
    mut visited: Local<Visited>,
    mut controls: Controls,
) {
    let Some(Counted { inventory, .. }) = counted_here.map(Single::into_inner) else {
        ui.weak("Lists the objects in the universe.");
        controls.button(ui, &CENSUS, "Count them");
        return;
    };
    let total: usize = inventory.kinds.iter().map(|kind| kind.places.len()).sum();
    ui.label(format!("{} at generation {}", counted(total, "object"), grouped(&inventory.generation)));
    if inventory.unsettled_cells > 0 {
        ui.weak(format!("Not counted: {} still active", counted(inventory.unsettled_cells, "cell")));
    }
    for (index, kind) in inventory.kinds.iter().enumerate() {
        let count = grouped(kind.places.len());
        let row = thumbnails.object_row(
            ui,
            grid.front.pattern.rule,
            Some(&kind.apgcode),
            kind.name,
            &count,
            &mut controls.sender,
        );
        if row.on_hover_text(format!("{}\nClick to go to the next one", kind.apgcode)).clicked() {
            let next = match *visited {
                Some((last_kind, place)) if last_kind == index => (place + 1) % kind.places.len(),
                _ => 0,
            };
            *visited = Some((index, next));
            controls.send(Edit::Select(Some(kind.places[next])));
            controls.send(ViewCommand::Frame(Framing::fitting(Some(kind.places[next].grown(16)))));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::app::harness::*;

    #[test]
    fn a_row_leads_to_each_of_its_objects_in_turn_and_an_edit_outdates_the_list() {
        let mut app = Harness::with("2o20b2o$2o20b2o!");
        app.press("F7");
        let block = app.labels().into_iter().find(|label| label.starts_with("block")).unwrap();
        let mut visited = [(); 2].map(|()| {
            app.click(&block);
            app.document().selection().unwrap().left
        });
        visited.sort();
        assert_eq!(visited, [0, 22]);
        app.press("Del");
        assert!(app.shows("Count them"));
    }
}
