//! Links to a pattern and a view of it.

use crate::app::shell::prelude::*;
use crate::link::{self, Linked};

actions! { now;
    COPY_LINK File 24 "Copy link" ["Ctrl+Shift+L"] => CopyLink;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(copy_link).add_command(follow);
}

struct CopyLink;

impl Command for CopyLink {}

fn copy_link(
    _: In<CopyLink>,
    addressed: Addressed<(&Document, &View)>,
    canvas: Res<Canvas>,
    page: Res<PageAddress>,
    mut sender: Sender,
) -> Result<()> {
    let (document, view) = *addressed;
    let (page, pattern) = (page.clone(), document.pattern().clone());
    let camera =
        link::Camera { centre: canvas.central_cell(&view.viewport), cell_size: canvas.cell_size(&view.viewport) };
    sender.send(Job::new(COPYING, move |progress| {
        Ok(CopyText {
            text: link::write(&page.0, &pattern, camera, progress)?,
            news: page.news_of_link("this pattern and view"),
        })
    }));
    Ok(())
}

fn follow(In(FollowLink(address, origin)): In<FollowLink>, mut sender: Sender) -> Result<()> {
    sender.send(Job::new(JobKind::Open, move |progress| {
        let Linked { loaded, camera, runs } = link::read(&address, None, progress)?;
        let framing = camera.map(|camera| Framing::on_cell(camera.centre, camera.cell_size));
        Ok(Arrival { framing, runs, warnings: loaded.warnings, ..Arrival::open(loaded.pattern, origin) })
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::harness::*;

    #[test]
    fn a_pasted_link_opens_the_pattern_as_it_was_seen() {
        let mut sender = Harness::with("#C [[ X 50 Y 50 ZOOM 2 ]]\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
        sender.press("Space 4");
        sender.wait_for_view();
        sender.send(ViewCommand::CentreOn((-20, 7)));
        sender.wait_for_view();
        sender.press("ctrl+shift+l");

        let mut receiver = Harness::with("o!");
        receiver.set_clipboard(&sender.clipboard());
        receiver.press("ctrl+v");
        assert_eq!(receiver.front().to_rle(), sender.front().to_rle());
        assert_eq!(receiver.central_cell(), (-20, 7));
        assert_eq!(receiver.viewport().scale, 4.0);
    }

    #[test]
    fn a_broken_link_gets_a_message_and_changes_nothing() {
        let mut app = Harness::with("3o!");
        app.set_clipboard("https://example.org/#v=1&cells=eJwr");
        app.press("ctrl+v");
        assert!(app.shows("was it cut short?"));
        assert_eq!(app.front().population(), 3);
    }

    #[test]
    fn a_link_to_a_page_that_is_not_published_says_where_it_opens() {
        for (page, news) in [("http://localhost:8080/", "only on this computer"), ("https://example.org/", "opens at")]
        {
            let mut app = Harness::with("3o!");
            app.bevy.insert_resource(PageAddress(page.into()));
            app.press("ctrl+shift+l");
            assert!(app.shows(news) && app.shows(page));
        }
    }
}
