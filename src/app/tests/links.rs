//! Links, and the board that a link embeds.

use super::bench::Bench;
use crate::app::clipboard::LastCopy;
use crate::app::command::ViewCommand;
use crate::app::panels::{Panel, Panels};
use crate::app::view::Canvas;

fn clipboard(bench: &mut Bench) -> &mut Option<String> {
    &mut bench.app.world_mut().resource_mut::<LastCopy>().into_inner().0
}

#[test]
fn a_pasted_link_opens_the_pattern_as_it_was_seen() {
    let mut sender = Bench::with("#C [[ X 50 Y 50 ZOOM 2 ]]\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
    sender.press("Space 4");
    sender.wait_for_view();
    sender.send(ViewCommand::CentreOn((-20, 7)));
    sender.wait_for_view();
    sender.press("ctrl+shift+l");

    let mut receiver = Bench::with("o!");
    *clipboard(&mut receiver) = clipboard(&mut sender).clone();
    receiver.press("ctrl+v");
    assert_eq!(receiver.front().to_rle(), sender.front().to_rle());
    let viewport = receiver.viewport();
    assert_eq!(receiver.app.world().resource::<Canvas>().central_cell(&viewport), (-20, 7));
    assert_eq!(viewport.scale, 4.0);
}

#[test]
fn a_broken_link_gets_a_message_and_changes_nothing() {
    let mut bench = Bench::with("3o!");
    *clipboard(&mut bench) = Some("https://example.org/#v=1&cells=eJwr".into());
    bench.press("ctrl+v");
    assert!(bench.shows("was it cut short?"));
    assert_eq!(bench.front().population(), 3);
}

#[test]
fn an_embedded_board_has_a_play_bar_and_nothing_else() {
    let mut bench = Bench::with("3o!");
    bench.app.world_mut().resource_mut::<Panels>().set(Panel::Embedded, true);
    bench.resize(390, 300);
    bench.click("One generation on");
    assert_eq!(bench.figure("Generation"), "1");
    assert!(bench.shows("Run") && !bench.shows("File menu") && !bench.shows("Draw"));
}

#[test]
fn a_link_to_a_page_that_is_not_published_says_where_it_opens() {
    for (page, news) in [("http://localhost:8080/", "only on this computer"), ("https://example.org/", "opens at")] {
        let mut bench = Bench::with("3o!");
        bench.app.insert_resource(crate::app::apply::PageAddress(page.into()));
        bench.press("ctrl+shift+l");
        assert!(bench.shows(news) && bench.shows(page));
    }
}

#[test]
fn pasted_text_that_names_no_rule_takes_the_tabs() {
    for text in ["xp14_tvuz573", "bo$2bo$3o!", "x = 3, y = 1\n3o!", ".O\nOO\n"] {
        for keys in ["ctrl+v", "ctrl+shift+o"] {
            let mut bench = Bench::with("x = 0, y = 0, rule = B2n3/S23-q\n!");
            *clipboard(&mut bench) = Some(text.into());
            bench.press(keys);
            assert!(bench.document().floating().is_some() || bench.front().population() > 0, "{text}");
            assert_eq!(bench.front().rule().to_string(), "B2n3/S23-q", "{text}");
        }
    }
}
