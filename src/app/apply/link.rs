//! Making and following links.

use bevy::prelude::{In, Query, Res, Resource};

use super::Addressed;
use crate::app::command::{Arrival, ClipboardCommand, LinkCommand, Placement};
use crate::app::document::Document;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::view::{Canvas, Framing, View};
use crate::editor::{Opening, Origin};
use crate::link::{self, Camera, Linked};
use crate::support::error::Result;
use crate::support::progress::Progress;
use crate::support::text::printable;

/// Where `web/build --serve` puts the page.
const LOCAL_PAGE: &str = "http://localhost:8080/";

/// The address that links begin with.
#[derive(Resource)]
pub(in crate::app) struct PageAddress(pub String);

impl Default for PageAddress {
    /// A package knows the page that was published with it.
    fn default() -> Self {
        let published = option_env!("LIFELIKE_PAGE").filter(|address| !address.is_empty());
        Self(std::env::var("LIFELIKE_PAGE").unwrap_or_else(|_| published.unwrap_or(LOCAL_PAGE).into()))
    }
}

pub(super) fn apply(
    In((entity, command)): Addressed<LinkCommand>,
    mut documents: Query<(&Document, &View, &mut Jobs)>,
    canvas: Res<Canvas>,
    page: Res<PageAddress>,
) -> Result<()> {
    let Ok((document, view, mut jobs)) = documents.get_mut(entity) else { return Ok(()) };
    match command {
        LinkCommand::Copy => {
            let page = page.0.clone();
            let pattern = document.pattern().clone();
            let camera =
                Camera { centre: canvas.central_cell(&view.viewport), cell_size: canvas.cell_size(&view.viewport) };
            jobs.start(JobKind::Copy, move |progress| {
                let text = link::write(&page, &pattern, camera, progress)?;
                Ok(ClipboardCommand::Write { text, news: news_of_link_to(&page), cut: None })
            });
        }
        LinkCommand::Follow(address, origin) => {
            jobs.start(JobKind::Open, move |progress| read(&address, origin, progress));
        }
    }
    Ok(())
}

fn news_of_link_to(page: &str) -> String {
    let page = printable(page.split('#').next().unwrap_or_default());
    if matches!(page.split(['/', ':']).nth(3), Some("localhost" | "127.0.0.1")) {
        format!("Copied a link to paste into Lifelike. A browser opens it only on this computer, if {page} is served.")
    } else {
        format!("Copied a link to this pattern and view. It opens at {page}")
    }
}

fn read(address: &str, origin: Origin, progress: &Progress) -> Result<Box<Arrival>> {
    let Linked { loaded, camera, runs } = link::read(address, None, progress)?;
    let mut arrival = Arrival::new("Open", Opening::untitled(loaded.pattern, origin), Placement::Open);
    arrival.framing = camera.map(Framing::from);
    arrival.runs = runs;
    arrival.warnings = loaded.warnings;
    Ok(arrival)
}
