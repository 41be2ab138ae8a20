//! New patterns: an empty universe, or a random soup.

use bevy::prelude::{Deref, In, Query, Res, Resource};

use super::Addressed;
use crate::app::command::{Arrival, Edit, NewCommand, Placement, Sender, ToolCommand};
use crate::app::document::Document;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::tools::Tool;
use crate::app::view::Framing;
use crate::editor::{Opening, Origin};
use crate::pattern::soup::fresh_seed;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::start::Soup;
use crate::support::error::Result;
use crate::support::geometry::Rect;

/// The recipe of the last soup that arrived. One that was cancelled leaves it as it was.
#[derive(Resource, Deref)]
pub(in crate::app) struct SoupRecipe(pub Soup);

impl Default for SoupRecipe {
    fn default() -> Self {
        Self(Soup { size: Soup::DEFAULT_SIZE, density: Soup::DEFAULT_DENSITY, seed: fresh_seed() })
    }
}

pub(super) fn apply(
    In((entity, command)): Addressed<NewCommand>,
    mut documents: Query<(&Document, &mut Jobs)>,
    recipe: Res<SoupRecipe>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut jobs)) = documents.get_mut(entity) else { return Ok(()) };
    let present_rule = document.pattern().rule;
    match command {
        NewCommand::Empty(placement) => {
            let opening = Opening::untitled(Pattern::new(Cells::default(), present_rule), Origin::Work);
            sender.send_to(entity, Arrival::new("New", opening, placement));
            sender.send(ToolCommand::Choose(Tool::Draw));
        }
        NewCommand::FreshSoup => {
            let recipe = Soup { seed: fresh_seed(), ..**recipe };
            sender.send_to(entity, NewCommand::Soup { recipe, rule: None, runs: true });
        }
        NewCommand::Soup { recipe, rule, runs } => {
            jobs.start(JobKind::Soup, move |_| make_soup(recipe, rule.unwrap_or(present_rule), runs));
        }
        NewCommand::RandomFill => {
            sender.send_to(entity, Edit::RandomFill { density: recipe.density, seed: fresh_seed() });
        }
    }
    Ok(())
}

/// The soup is cut down to the rule's grid.
fn make_soup(recipe: Soup, rule: Rule, runs: bool) -> Result<Box<Arrival>> {
    let within = |side: u32, grid: u32| if grid == 0 { side } else { side.min(grid) };
    let size = (within(recipe.size.0, rule.topology.width), within(recipe.size.1, rule.topology.height));
    let soup = Soup { size, ..recipe };
    let pattern = soup.pattern(rule)?;
    let area = pattern.extent().unwrap_or(soup.area()).union(soup.area()).union(Rect::centred(64, 48));
    let mut arrival = Arrival::new("New soup", Opening::untitled(pattern, Origin::Soup), Placement::StartOver);
    arrival.framing = Some(Framing::fitting(Some(area)));
    arrival.runs = runs;
    arrival.soup = Some(recipe);
    Ok(arrival)
}
