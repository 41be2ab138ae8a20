//! A real window, driven by a real mouse and keyboard. It takes an X display of at least 1280 × 800 with a
//! window manager, `xdotool` and `xclip`, so plain `cargo test` leaves it out. `.ci/run` shows how to run it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use lifelike::{Pattern, Rect};

/// The paper preset shows its square at ten pixels a cell.
const CELL: i64 = 10;
const BLANK_PAPER: &str = "--preset paper --density 0";

/// There is one keyboard, one pointer and one clipboard.
static DISPLAY: Mutex<()> = Mutex::new(());

struct Window {
    child: Child,
    id: String,
}

impl Drop for Window {
    fn drop(&mut self) {
        // It may have quit by itself.
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }
}

fn tool(program: &str, arguments: &str) -> String {
    String::from_utf8(Command::new(program).args(arguments.split(' ')).output().unwrap().stdout).unwrap()
}

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(300));
    }
}

fn set_clipboard(text: &str) {
    let mut xclip = Command::new("xclip")
        .args(["-selection", "clipboard"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    xclip.wait().unwrap();
}

impl Window {
    fn open(home: &std::path::Path, arguments: &str) -> Self {
        Self::open_by(&mut crate::lifelike(home, arguments), home)
    }

    fn open_by(command: &mut Command, home: &std::path::Path) -> Self {
        let child = command
            .env("XDG_CONFIG_HOME", home)
            .env("XDG_DATA_HOME", home)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .spawn()
            .unwrap();
        let search = format!("search --all --onlyvisible --pid {} --name Lifelike", child.id());
        let mut window = Self { child, id: String::new() };
        window.id = eventually("the window", || tool("xdotool", &search).lines().next().map(String::from));
        // The title changes once frames are being made.
        eventually("the first frame", || window.title().contains(" - Lifelike").then_some(()));
        window.send("windowactivate --sync WINDOW sleep 4");
        window
    }

    /// Commands for xdotool, in which `at X Y` moves the pointer within the window. The X server lets a click
    /// overtake the move before it, so each move is given a moment. A left click is held and moved, as by a hand.
    fn send(&self, commands: &str) {
        let (mut words, mut expanded) = (commands.split(' '), Vec::new());
        while let Some(word) = words.next() {
            if word == "at" {
                expanded.push("mousemove --window WINDOW");
                expanded.extend(words.by_ref().take(2).chain(["sleep 0.4"]));
            } else if word == "click" && words.clone().next() == Some("1") {
                words.next();
                expanded.push("mousedown 1 sleep 0.05 mousemove_relative 0 1 sleep 0.05 mouseup 1");
            } else {
                expanded.push(word);
            }
        }
        tool("xdotool", &expanded.join(" ").replace("WINDOW", &self.id));
    }

    /// The CPU time used so far, in clock ticks.
    fn cpu_ticks(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    fn wait_for_sleep(&self) {
        eventually("the window to sleep", || {
            let ticks = self.cpu_ticks();
            self.send("sleep 1");
            (self.cpu_ticks() == ticks).then_some(())
        });
    }

    fn title(&self) -> String {
        tool("xdotool", &format!("getwindowname {}", self.id))
    }

    /// The whole pattern, by way of the clipboard. Input is handled in order, so this also waits for all before it.
    fn pattern(&self) -> Pattern {
        set_clipboard("nothing yet");
        self.send("sleep 0.5 key ctrl+k ctrl+c");
        eventually("the copy", || tool("xclip", "-o -selection clipboard").parse().ok())
    }

    /// Draws one cell at a pixel, takes it back, and says which it was.
    fn cell_at(&self, x: i64, y: i64) -> (i64, i64) {
        self.send(&format!("at {x} {y} click 1"));
        let drawn = self.pattern();
        self.send("key ctrl+z");
        assert_eq!(drawn.population(), 1);
        drawn.cells().next().unwrap().0
    }
}

#[test]
#[ignore = "needs a display"]
fn the_mouse_and_keyboard_drive_a_real_window() {
    let _display = DISPLAY.lock();
    let home = tempfile::tempdir().unwrap();
    let window = Window::open(home.path(), BLANK_PAPER);
    window.send("key comma sleep 2");
    let (x, y) = window.cell_at(303, 203);

    // Paused and untouched, the window goes to sleep, however many tabs it has.
    window.send(&format!("key{} ctrl+Tab", " ctrl+t".repeat(9)));
    assert_eq!((window.pattern().population(), window.cell_at(303, 203)), (0, (x, y)));
    window.wait_for_sleep();

    // A drag with the right button pans.
    window.send("at 400 300 mousedown 3 at 500 250 mouseup 3");
    let anchor = window.cell_at(303, 203);
    assert_eq!(anchor, (x - 100 / CELL, y + 50 / CELL));

    // Clicks, drags and the wheel on the overlay never reach the cells.
    window.send("at 1150 645 click 1 click 4 click 4 mousedown 1 at 700 300 mouseup 1 at 900 704 click 1");
    assert_eq!((window.pattern().population(), window.cell_at(303, 203)), (0, anchor));

    // A stroke of one jump has no gaps.
    window.send("at 303 203 mousedown 1 at 603 303 mouseup 1");
    let stroke = window.pattern();
    let expected = Rect { left: anchor.0, top: anchor.1, right: anchor.0 + 30, bottom: anchor.1 + 10 };
    assert_eq!((stroke.population(), stroke.bounds()), (31, Some(expected)));
    window.send("key ctrl+z");

    // The wheel zooms about the pointer.
    window.send("at 303 203 click 4 click 4 click 4 sleep 5");
    assert_eq!(window.cell_at(303, 203), anchor);
    // X servers differ in how many notches they make of a click. These pixels were 30 cells apart.
    let distance = window.cell_at(603, 203).0 - anchor.0;
    assert!((3..=14).contains(&distance), "{distance}");

    // A pattern from a forum is pasted, run, reset and copied.
    set_clipboard("[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]");
    window.send("at 303 203 sleep 0.5 key ctrl+v sleep 3 click 1");
    let pasted = window.pattern();
    assert_eq!(
        pasted.bounds(),
        Some(Rect { left: anchor.0 - 1, top: anchor.1 - 1, right: anchor.0 + 1, bottom: anchor.1 + 1 })
    );
    window.send("key Return");
    eventually("the run", || (window.pattern().generation() > pasted.generation()).then_some(()));
    window.send("key r");
    assert_eq!(window.pattern(), pasted);

    // A grid that would cut cells off asks first, and the Enter that asks does not answer.
    window.send("at 1200 151 click 1 sleep 2 key ctrl+a sleep 1 type Life:T2");
    window.send("sleep 2 key Return sleep 3 key Escape sleep 2");
    assert_eq!(window.pattern(), pasted);

    // After a kill, the work is offered again.
    assert!(window.title().starts_with('*'));
    window.send("sleep 10");
    drop(window);
    let window = Window::open(home.path(), BLANK_PAPER);
    window.send("key Return");
    eventually("the recovery", || window.title().starts_with('*').then_some(()));
    assert_eq!(window.pattern(), pasted);
}

#[test]
#[ignore = "needs a display"]
fn a_window_that_has_slept_takes_every_press_and_a_restart_goes_on_from_there() {
    let _display = DISPLAY.lock();
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::open(home.path(), "glider");
    window.send("at 166 674");
    for _ in 0..3 {
        window.wait_for_sleep();
        window.send("sleep 1 mousedown 1 sleep 0.15 mouseup 1");
    }
    let stepped = window.pattern();
    assert_eq!(stepped.generation().to_string(), "3");
    window.wait_for_sleep();
    Command::new("sh").args(["-c", &format!("kill -INT {}", window.child.id())]).status().unwrap();
    assert_eq!(eventually("the window to close", || window.child.try_wait().unwrap()).code(), Some(130));
    assert_eq!(Window::open(home.path(), "glider").pattern(), stepped);
}

#[test]
#[ignore = "needs a display"]
fn a_newcomer_takes_the_tour_in_a_real_window() {
    let _display = DISPLAY.lock();
    let home = tempfile::tempdir().unwrap();
    let mut window = Window::open(home.path(), "--seed 1");
    let wait_for =
        |what: &str, is_there: fn(&Pattern) -> bool| eventually(what, || is_there(&window.pattern()).then_some(()));

    // The tour's board has cells of 48 pixels.
    window.send("at 505 453 click 1");
    wait_for("the empty board", |pattern| pattern.population() == 0);
    window.send("at 757 343 mousedown 1 at 853 343 mouseup 1");
    assert_eq!(window.pattern().population(), 3);
    window.send("at 50 674 click 1");
    wait_for("the blinker to run", |pattern| pattern.generation().bits() > 0);
    // The card's first button goes on to Explain, opens that, and goes on again.
    window.send("key Tab sleep 2 key Return sleep 2 key Return sleep 2 key Return sleep 2");
    wait_for("the blinker to be put away", |pattern| pattern.population() == 0);
    window.send("at 805 295 click 1 at 853 343 click 1 at 757 391 mousedown 1 at 853 391 mouseup 1");
    assert_eq!(window.pattern().population(), 5);
    window.send("key Return");
    wait_for("the glider to fly", |pattern| pattern.generation().bits() > 0);
    window.send("key Tab sleep 2 key Return");
    wait_for("the soup", |pattern| pattern.population() > 100);

    // Survival 4.
    window.send("at 1157 211 click 1");
    wait_for("the new rule", |pattern| pattern.rule().to_string() == "B3/S234");

    // Nothing that was done on the way is worth a question.
    window.send("key ctrl+q");
    assert!(eventually("the window to close", || window.child.try_wait().unwrap()).success());
}

#[test]
#[ignore = "needs a display"]
fn a_file_dialog_that_is_slow_to_fail_is_not_taken_for_a_cancelled_one() {
    let _display = DISPLAY.lock();
    let home = tempfile::tempdir().unwrap();
    let socket = home.path().join("bus");
    let bus = UnixListener::bind(&socket).unwrap();
    let mut command = crate::lifelike(home.path(), BLANK_PAPER);
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", socket.display())).env("PATH", home.path());
    std::thread::spawn(move || {
        for _unanswered in bus.incoming() {
            std::thread::sleep(Duration::from_secs(1));
        }
    });
    let window = Window::open_by(&mut command, home.path());

    // With neither a portal nor zenity, the window asks for a path.
    std::fs::write(home.path().join("blinker.rle"), "x = 3, y = 1\n3o!").unwrap();
    window.send("key ctrl+o sleep 6 type blinker.rle");
    window.send("key Return");
    eventually("the file", || window.title().starts_with("blinker").then_some(()));

    // After a Cancel it does not, so the keys go to the board.
    let zenity = home.path().join("zenity");
    std::fs::write(&zenity, "#!/bin/sh\n/bin/sleep 1\nexit 1\n").unwrap();
    std::fs::set_permissions(&zenity, std::fs::Permissions::from_mode(0o755)).unwrap();
    window.send("key ctrl+o sleep 6 key space");
    assert_eq!(window.pattern().generation().to_string(), "1");
}
