use std::io::Read;
use std::process::{Command, Stdio};

use lifelike::{Pattern, Universe};

#[test]
fn an_interrupted_run_saves_the_generation_reached() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = crate::lifelike(folder.path(), "run xq4_153 -g 1e15 --csv - -o out.rle");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Rows arrive only once the run is under way.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 1]).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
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
