//! Starts, stops and resumes the soup search, and opens what it has found.

use bevy::prelude::{In, Query, Res, ResMut};

use super::Addressed;
use crate::analysis::census::input::Input;
use crate::analysis::census::search::Search;
use crate::analysis::census::{self, Shard};
use crate::app::command::{Arrival, ChooseCommand, Placement, SearchCommand, Sender};
use crate::app::document::Document;
use crate::app::file_dialog::FilePurpose;
use crate::app::jobs::{JobKind, Jobs};
use crate::app::soup_search::{self, SoupSearch};
use crate::app::storage::Folders;
use crate::app::view::Framing;
use crate::editor::{Opening, Origin};
use crate::support::disk;
use crate::support::error::{Error, Result};

pub(super) fn apply(
    In((entity, command)): Addressed<SearchCommand>,
    mut documents: Query<(&Document, &mut Jobs)>,
    folders: Option<Res<Folders>>,
    mut search: ResMut<SoupSearch>,
    mut sender: Sender,
) -> Result<()> {
    let Ok((document, mut jobs)) = documents.get_mut(entity) else { return Ok(()) };
    let options = document.options();
    let rule = document.pattern().rule.unbounded();
    let folder = folders.map(|folders| folders.searches());
    let new_file = || folder.as_deref().map(soup_search::new_file).transpose();
    let no_result = || Error::invalid("There is no earlier search.");
    match command {
        SearchCommand::Start { .. }
        | SearchCommand::CountFile(_)
        | SearchCommand::Show(_)
        | SearchCommand::Resume(_)
        | SearchCommand::Forget
            if search.is_running() =>
        {
            return Err(Error::invalid("A search is running. Stop it first."));
        }
        SearchCommand::Start { soups, count } => {
            search.start(options, new_file()?, move |_| Search::of_soups(rule, soups, count, Shard::WHOLE))?;
        }
        SearchCommand::CountFile(path) => {
            search.start(options, new_file()?, move |progress| {
                Search::of_input(Input::open(&path, None, progress)?, None)
            })?;
        }
        SearchCommand::Show(file) => search.show(file)?,
        SearchCommand::Resume(count) => {
            let file = search.file.clone();
            // Another window may have gone on with it.
            if let Some(file) = file.clone() {
                search.show(file)?;
            }
            let earlier = search.result.clone().ok_or_else(no_result)?;
            search.start(options, file, move |progress| match earlier.origin() {
                census::Origin::Soups(soups) => {
                    Search::of_soups(earlier.rule.parse()?, soups, count, Shard::WHOLE)?.after(&earlier, progress)
                }
                census::Origin::Input(_) => Search::resuming(&earlier, progress),
            })?;
        }
        SearchCommand::Forget => {
            if let Some(file) = &search.file {
                let _reservation = disk::reserve(file)?;
                disk::remove_file(file).map_err(Error::io)?;
            }
            *search = SoupSearch::default();
        }
        SearchCommand::Stop => search.stop(),
        SearchCommand::Export => {
            let contents = serde_json::to_vec(search.result.as_ref().ok_or_else(no_result)?).map_err(Error::io)?;
            sender.send_to(entity, ChooseCommand::Ask(FilePurpose::Text { contents, extension: "json" }));
        }
        SearchCommand::OpenSample(index) => {
            let census = search.result.clone().ok_or_else(no_result)?;
            jobs.start(JobKind::Open, move |_| {
                let pattern = census.sample(index)?;
                let framing = Framing::fitting(pattern.bounds().map(|bounds| bounds.grown(40)));
                let mut arrival = Arrival::new("Open", Opening::untitled(pattern, Origin::Soup), Placement::Open);
                arrival.framing = Some(framing);
                Ok(arrival)
            });
        }
    }
    Ok(())
}
