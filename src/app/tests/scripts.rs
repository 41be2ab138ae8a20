//! Scripts in the window.

use super::GLIDER;
use super::bench::Bench;

#[cfg(not(feature = "lua"))]
#[test]
fn without_lua_the_commands_say_what_scripts_need() {
    let mut bench = Bench::with(GLIDER);
    bench.click("Run menu");
    bench.click("Run a script…");
    assert!(bench.shows("Scripts need the desktop app"));
}

#[cfg(feature = "lua")]
mod with_lua {
    use super::{Bench, GLIDER};
    use crate::app::clipboard::LastCopy;
    use crate::app::command::{LeaveCommand, OpenCommand};
    use crate::app::scripts::Scripts;

    impl Bench {
        fn drop_script(&mut self, text: &str) {
            let path = self.home.write("own/test.lua", format!("local g = golly()\n{text}"));
            self.send(OpenCommand::File { path, entry: None });
            self.wait_for("Run test.lua?");
        }

        fn start_script(&mut self, text: &str) {
            self.drop_script(text);
            self.press("Enter");
        }

        fn is_running_a_script(&self) -> bool {
            self.app.world().resource::<Scripts>().run.is_some()
        }

        fn finish_script(&mut self) {
            self.wait_until(|bench| bench.has_quit || !bench.is_running_a_script());
            self.settle();
        }

        fn run_script(&mut self, text: &str) {
            self.start_script(text);
            self.finish_script();
        }

        fn wait_for(&mut self, text: &str) {
            self.wait_until(|bench| bench.shows(text));
            self.react();
        }
    }

    #[test]
    fn a_key_that_the_window_does_not_take_from_a_script_fails_by_name() {
        let mut bench = Bench::with(GLIDER);
        bench.run_script("g.doevent('key f none') g.doevent('key space none')");
        assert!(bench.shows("key space none") && bench.generation() == 0);
    }

    #[test]
    fn one_undo_takes_back_a_whole_script_in_all_its_tabs() {
        let mut bench = Bench::with(GLIDER);
        let before = bench.front().clone();
        bench.run_script(
            "g.setcell(9, 9, 1) g.update() g.run(8) g.update() g.setrule('HighLife')
            g.addlayer() g.update() g.dellayer()
            g.addlayer() g.setname('Added') g.putcells({0, 0, 1, 1}) g.show('All done')",
        );
        assert_eq!(bench.titles(), ["Untitled", "Added"]);
        assert_eq!(bench.front().population(), 2);
        assert!(bench.shows("All done"));
        bench.press("ctrl+z");
        assert_eq!(bench.titles(), ["Untitled"]);
        assert_eq!(*bench.front(), before);
        assert!(!bench.document().can_undo());
    }

    #[test]
    fn undo_takes_back_a_script_that_ended_on_a_tab_which_it_left_alone() {
        let mut bench = Bench::with(GLIDER);
        bench.press("ctrl+t");
        bench.click_cell((0, 0));
        bench.run_script("g.setlayer(0) g.setcell(9, 9, 1) g.setlayer(1)");
        bench.press("ctrl+z");
        let populations: Vec<_> = bench.documents().iter().map(|document| document.pattern().population()).collect();
        assert_eq!(populations, [5, 1]);
    }

    #[test]
    fn running_by_script_leaves_nothing_to_save_and_can_be_reset() {
        let mut bench = Bench::with(GLIDER);
        bench.run_script("g.run(100)");
        assert_eq!(bench.generation(), 100);
        assert!(!bench.document().has_unsaved_changes());
        bench.press("b");
        assert_eq!(bench.generation(), 99);
        bench.press("r");
        assert_eq!(bench.generation(), 0);
    }

    #[test]
    fn escape_stops_an_endless_loop_and_until_then_nothing_else_edits() {
        let mut bench = Bench::with(GLIDER);
        bench.start_script(
            "g.setcell(9, 9, 1) g.show('Spinning')
            while true do pcall(coroutine.wrap(function() while true do end end)) end",
        );
        bench.wait_for("Spinning");
        bench.press("ctrl+Del");
        assert!(bench.shows("A script is running"));
        bench.press("Esc");
        bench.finish_script();
        assert!(bench.shows("Stopped test.lua"));
        assert_eq!(bench.front().population(), 6);
    }

    #[test]
    fn quitting_stops_the_script_and_asks_about_what_it_has_made() {
        let mut bench = Bench::with(GLIDER);
        bench.start_script("g.setcell(9, 9, 1) g.show('Spinning') while true do end");
        bench.wait_for("Spinning");
        bench.send(LeaveCommand::Quit);
        bench.react();
        bench.finish_script();
        assert!(!bench.has_quit && bench.shows("Cancel"));
    }

    #[test]
    fn an_error_shows_its_place_and_unsaved_work_outlives_the_script() {
        let mut bench = Bench::with(GLIDER);
        bench.click_cell((5, 5));
        bench.run_script("g.new('Other')\ng.setcell(0, 0, 7)");
        assert!(bench.shows("test.lua:3: g.setcell: there is no state 7"));
        assert!(bench.document().needs_saving());
        bench.click("Undo");
        assert_eq!(bench.front().population(), 6);
        bench.run_script("g.addlayer() g.setlayer(0) g.dellayer()");
        assert_eq!(bench.titles().len(), 2);
    }

    #[test]
    fn questions_are_answered_or_cancelled() {
        let mut bench = Bench::with(GLIDER);
        bench.home.write("far/line.rle", "x = 7, y = 1\n7o!");
        let script = "g.run(g.getstring('How far?', '1')) g.note('Next, a file') g.open(g.opendialog('Which file?'))";
        bench.start_script(script);
        bench.wait_for("How far?");
        bench.enter("12");
        bench.wait_for("Next, a file");
        assert_eq!(bench.generation(), 12);
        bench.click("OK");
        bench.wait_for("Which file?");
        bench.enter_path("far/line.rle");
        bench.finish_script();
        assert_eq!(bench.titles(), ["line.rle"]);

        bench.start_script(script);
        bench.wait_for("How far?");
        bench.click("Cancel");
        bench.finish_script();
        assert_eq!(bench.generation(), 0);
    }

    #[test]
    fn a_script_that_listens_gets_the_keys_and_clicks_in_place_of_the_tools() {
        let mut bench = Bench::with(GLIDER);
        bench.start_script(
            "local heard = {}
            g.getevent() g.show('Listening')
            while #heard < 4 do
                local event = g.getevent()
                if event ~= '' then heard[#heard + 1] = event end
            end
            g.show(table.concat(heard, '; '))",
        );
        bench.wait_for("Listening");
        bench.click_cell((-2, 4));
        bench.press("shift+Space");
        bench.finish_script();
        assert!(bench.shows("click -2 4 left none; mup left; key space shift; kup space"), "{:?}", bench.labels());
        assert_eq!(bench.front().population(), 5);

        bench.start_script("g.getevent() g.show('Once') repeat until g.getevent() ~= '' g.getevent(false)");
        bench.wait_for("Once");
        let from = bench.pixel_of((5, 5));
        let to = bench.pixel_of((8, 5));
        bench.point_at(from);
        bench.button(bevy::prelude::MouseButton::Left, true);
        bench.finish_script();
        bench.point_at(to);
        assert_eq!(bench.front().population(), 5);
        assert!(!bench.shows("A script is running"));
    }

    #[test]
    fn a_script_moves_the_view_and_uses_the_clipboard() {
        let mut bench = Bench::with(GLIDER);
        bench.app.insert_resource(LastCopy(Some(
            "golly().setpos('500', '-7') golly().setmag(2) golly().setclipstr('x')".into(),
        )));
        bench.click("Run menu");
        bench.click("Run the clipboard as a script");
        bench.finish_script();
        assert_eq!(bench.viewport().scale, 4.0);
        bench.run_script("g.show(g.getclipstr() .. ' at ' .. table.concat({g.getpos()}, ' '))");
        assert!(bench.shows("x at 500 -7"));
    }

    #[test]
    fn the_console_keeps_its_globals_and_prints_values() {
        let mut bench = Bench::with(GLIDER);
        bench.press("`");
        for line in ["far = 4", "g.run(far)", "g.getrect()"] {
            bench.enter(line);
            bench.finish_script();
        }
        assert!(bench.shows("{1, 1, 3, 3}"), "{:?}", bench.labels());
    }

    #[test]
    fn a_dropped_script_is_shown_first_and_runs_as_it_was_shown() {
        let mut bench = Bench::with(GLIDER);
        bench.drop_script("g.run(4)");
        assert!(bench.shows("g.run(4)") && !bench.is_running_a_script());
        bench.click("Cancel");
        bench.finish_script();
        assert_eq!(bench.generation(), 0);
        bench.drop_script("g.run(4)");
        bench.home.write("own/test.lua", "golly().run(100)");
        bench.press("Enter");
        bench.finish_script();
        assert_eq!(bench.generation(), 4);
    }

    #[test]
    fn a_private_file_is_asked_for_by_name() {
        let mut bench = Bench::with(GLIDER);
        bench.home.write("own/papers/a.txt", "4");
        bench.home.write("own/papers/b.txt", "8");
        let script = "for _, name in ipairs {'a', 'b'} do g.run(io.open('papers/' .. name .. '.txt'):read('n')) end";
        for (answers, generation) in [
            (&[("a.txt", "Cancel")][..], 0),
            (&[("a.txt", "Allow"), ("b.txt", "Refuse")], 4),
            (&[("a.txt", "Allow its whole folder")], 16),
        ] {
            bench.start_script(script);
            for (name, answer) in answers {
                bench.wait_until(|bench| bench.shows("The script wants to read") && bench.shows(name));
                bench.react();
                bench.click(answer);
            }
            bench.finish_script();
            assert_eq!(bench.generation(), generation);
        }
    }

    #[test]
    fn trust_is_for_one_run_of_the_text_that_was_refused() {
        let mut bench = Bench::with(GLIDER);
        bench.run_script("load(string.dump(function() golly().run(4) end))()");
        assert!(bench.shows("may not load bytecode"));
        bench.home.write("own/test.lua", "load(string.dump(function() golly().run(100) end))()");
        bench.click("Run again, trusted");
        bench.finish_script();
        assert_eq!(bench.generation(), 4);
        bench.click("Clear the console");
        bench.click("Run menu");
        bench.click("test.lua");
        bench.finish_script();
        assert!(bench.shows("may not load bytecode"));
    }
}
