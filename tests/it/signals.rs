use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use lifelike::{Pattern, Universe};

use crate::folder::Folder;

fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

fn interrupt(child: &Child) {
    send("INT", child);
}

#[test]
fn an_interrupted_run_saves_the_generation_reached() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = crate::lifelike(folder.path(), "run xq4_153 -g 1e15 --csv - -o out.rle");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Rows arrive only once the run is under way.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    interrupt(&child);
    let output = child.wait_with_output().unwrap();

    let (saved, _) = Pattern::open(folder.path().join("out.rle")).unwrap();
    let message = format!("interrupted at generation {}, which was saved to out.rle\n", saved.generation());
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(130), message));
    let mut expected = Universe::new("xq4_153".parse().unwrap()).unwrap();
    expected.advance(saved.generation().clone()).unwrap();
    assert_eq!(saved, expected.pattern());
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in ["term glider --delay 0", "run --random 900 -o -", "run glider -g 1e15 --csv -"] {
        let mut child =
            crate::lifelike(".".as_ref(), arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{arguments}");
    }
}

/// Starts a run whose save takes a while, and waits until the temporary file is being filled.
fn run_until_saving(folder: &Folder) -> Child {
    let mut command = crate::lifelike(&folder.path(""), "run --random 2500 --seed 1 -o out.rle.gz");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_being_filled = |name: &String| {
        (name.ends_with(".tmp") || name == "out.rle.gz")
            && folder.path(name).metadata().is_ok_and(|file| file.len() > 0)
    };
    while !folder.names().iter().any(is_being_filled) {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn an_interrupt_during_the_last_save_is_answered_and_the_save_is_finished() {
    let folder = Folder::new();
    let child = run_until_saving(&folder);
    interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8(output.stderr).unwrap().contains("which was saved to out.rle.gz"));
    assert_eq!(Pattern::open(folder.path("out.rle.gz")).unwrap().0.bounds().unwrap().width(), 2500);
}

#[test]
fn a_second_interrupt_abandons_the_save_and_leaves_nothing() {
    let folder = Folder::new();
    let mut child = run_until_saving(&folder);
    interrupt(&child);
    let mut answer = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut answer).unwrap();
    assert!(answer.contains("again"), "{answer}");
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.names(), ["glider.rle"]);
}

#[test]
fn a_closed_terminal_ends_a_run_with_a_save_unless_that_signal_is_ignored() {
    let run = |handling: &str, generations: &str| {
        let folder = Folder::new();
        let line = format!("{handling} exec \"$0\" run glider -g {generations} --csv - -o out.rle");
        let mut command = Command::new("sh");
        command.current_dir(folder.path("")).args(["-c", &line, env!("CARGO_BIN_EXE_lifelike")]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The run waits for its rows to be read, so it cannot end before the signals.
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
        send("HUP", &child);
        send("HUP", &child);
        (child.wait_with_output().unwrap().status.code(), folder.json("run out.rle")["generation"].as_u64().unwrap())
    };
    assert!(matches!(run("", "1e6"), (Some(130), 1..1_000_000)));
    assert_eq!(run("trap '' HUP;", "30000"), (Some(0), 30_000));
}

#[test]
fn what_a_killed_save_leaves_is_removed_by_the_next_save_and_not_before() {
    let folder = Folder::new();
    folder.write(".out.rle.gz.backup", "the user's");
    let mut child = run_until_saving(&folder);
    send("STOP", &child);
    let during = folder.names();
    folder.output("run glider.rle -o glider.rle");
    let beside_a_save = folder.names();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((during.len(), &during), (3, &beside_a_save));
    folder.output("run glider.rle -o glider.rle");
    assert_eq!(folder.names(), [".out.rle.gz.backup", "glider.rle"]);
}

#[cfg(feature = "lua")]
#[test]
fn an_interrupted_script_leaves_the_output_alone_even_if_it_waits_for_input() {
    for wait in ["g.sleep(1e9)", "io.read()"] {
        let folder = Folder::new();
        folder.write("test.lua", &format!("local g = golly() g.new('') print('waiting') {wait}"));
        let mut command = crate::lifelike(&folder.path(""), "script test.lua glider.rle -o glider.rle");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _input = child.stdin.take();
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 8]).unwrap();
        interrupt(&child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(folder.text("glider.rle"), crate::folder::GLIDER);
    }
}
