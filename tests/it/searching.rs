use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::folder::Folder;

#[test]
fn a_killed_search_is_resumed_to_the_same_result() {
    let folder = Folder::new();
    let search = "census --root k_test --symmetry C2_4 --soups";
    let mut command = crate::lifelike(&folder.path(""), &format!("{search} 1e9 --threads 2 -o result.json"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let counted = || {
        let stored = std::fs::read(folder.path("result.json")).ok()?;
        serde_json::from_slice::<Value>(&stored).unwrap()["soups"].as_u64()
    };
    while counted().unwrap_or(0) == 0 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    for other in [&format!("{search} 1e9 -o ./result.json"), "census resume result.json"] {
        assert!(folder.messages(other, 1).contains("another search is writing to it"));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let soups = counted().unwrap() + 20;
    let whole = folder.output(&format!("{search} {soups} --json"));
    folder.write("copy.json", &folder.text("result.json").replace("1000000000", &soups.to_string()));
    assert_eq!(folder.output("census resume copy.json --json"), whole);
    assert!(folder.messages(&format!("{search} {soups} -o result.json"), 0).contains("going on after"));
    assert_eq!([folder.text("result.json"), folder.text("copy.json")], [whole.clone(), whole]);
    assert_eq!(folder.names(), ["copy.json", "glider.rle", "result.json"]);
}

#[test]
fn a_file_that_holds_something_else_is_left_alone() {
    let folder = Folder::new();
    folder.output("census --soups 2 --seed 1 -o other.json");
    for (name, cause) in [("other.json", "of seed 1, not of seed 2"), ("glider.rle", "not the output")] {
        let before = folder.file(name);
        assert!(folder.messages(&format!("census --soups 5 --seed 2 -o {name}"), 1).contains(cause));
        assert_eq!(folder.file(name), before);
    }
}

#[test]
fn samples_open_from_a_root_and_from_a_result() {
    let folder = Folder::new();
    folder.output("census --soups 3 --root k_test --symmetry 4x64 -o soups.json");
    let soup = folder.output("run --root k_test --symmetry 4x64 --soup 2 -o -");
    assert_eq!(folder.output("census sample soups.json 2"), soup);
    assert!(soup.contains("y = 4,"), "{soup}");

    folder.command("census --input - -o input.json").write_stdin("xs4_33\n3o!\n").assert().success();
    let oscillators = folder.json("census merge input.json --kind oscillator");
    assert_eq!(oscillators["objects"], json!([{"apgcode": "xp2_7", "name": "blinker", "count": 1, "samples": [1]}]));
    assert!(folder.output("census sample input.json 1").ends_with("\n3o!\n"));
}
