//! No command loses its result, or what a file held before.

use crate::folder::{Folder, GLIDER};

/// Ends in an error of its own, which shows that the run began.
const LONG_RUN: &str = "glider.rle -g 2^70";

#[test]
fn a_bad_destination_is_found_before_the_run() {
    let folder = Folder::new();
    let mut cases = vec![("locked".to_owned(), "read-only"), ("n".repeat(300), "too long")];
    if cfg!(target_os = "linux") {
        cases.push(("/proc/out".into(), "its folder cannot be written to"));
    }
    for (command, extension) in [("run -o", "rle"), ("run --csv", "csv"), ("render -o", "png")] {
        let locked = format!("locked.{extension}");
        folder.write(&locked, "old");
        let mut permissions = folder.path(&locked).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(&locked), permissions).unwrap();
        for (name, cause) in &cases {
            let message = folder.messages(&format!("{command} {name}.{extension} {LONG_RUN}"), 1);
            assert!(message.contains(cause) && !message.contains("saved"), "{command} {name}: {message}");
        }
    }
    assert_eq!(folder.names(), ["glider.rle", "locked.csv", "locked.png", "locked.rle"]);
}

#[test]
fn a_name_of_250_bytes_is_saved() {
    let (folder, name) = (Folder::new(), format!("{}.rle", "n".repeat(246)));
    folder.output(&format!("run glider.rle -g 4 -o {name}"));
    assert_eq!(folder.json(&format!("run {name}"))["generation"], 4);
    assert_eq!(folder.names(), ["glider.rle", &name]);
}

#[test]
fn one_file_cannot_have_two_roles() {
    let folder = Folder::new();
    folder.write("glider.png", GLIDER);
    for arguments in
        ["run glider.rle -o a.rle --csv ./a.rle", "run glider.rle --csv glider.rle", "render glider.png -o glider.png"]
    {
        assert!(folder.messages(arguments, 2).contains("the same file"), "{arguments}");
    }
    assert_eq!(folder.names(), ["glider.png", "glider.rle"]);
}

#[test]
fn a_result_that_cannot_be_saved_is_put_elsewhere() {
    let folder = Folder::new();
    let message = folder.messages("run glider.rle --history on -g 4 -o out.cells --lossy", 1);
    let (_, rescued) = message.trim_end().split_once("the result was saved to ").unwrap();
    assert_eq!(*lifelike::Pattern::open(rescued).unwrap().0.generation(), 4u8.into());
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_csv_does_not_cost_the_pattern() {
    let folder = Folder::new();
    assert!(folder.messages("run glider.rle -g 9000 --csv /dev/full -o out.rle", 1).contains("/dev/full"));
    assert_eq!(folder.json("run out.rle")["generation"], 9000);
}

#[cfg(unix)]
#[test]
fn a_stream_keeps_what_it_held() {
    let folder = Folder::new();
    for redirection in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        folder.write("log", "earlier\n");
        let script = format!("\"$0\" run glider.rle -g 1 --csv {redirection} log");
        let mut shell = assert_cmd::Command::new("sh");
        shell.current_dir(folder.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_lifelike")]).assert().success();
        assert!(folder.text("log").starts_with("earlier\ngeneration,population\n0,5\n1,5\n"), "{redirection}");
    }
}

#[test]
fn saving_over_the_source_keeps_a_second_pattern() {
    let folder = Folder::new();
    let second = "#N Block\nx = 2, y = 2\n2o$2o!\n";
    folder.write("two.rle", &format!("{GLIDER}{second}"));
    folder.output("run two.rle -g 4 -o two.rle");
    assert!(folder.text("two.rle").ends_with(second));
    assert_eq!(folder.names(), ["glider.rle", "two.rle"]);
}

#[test]
fn what_cannot_be_kept_is_copied_aside() {
    let folder = Folder::new();
    let post = format!("Look!\n[code]{GLIDER}[/code]\n");
    for copy in ["post.old.rle", "post.old-2.rle"] {
        folder.write("post.rle", &post);
        let message = folder.messages("run post.rle -o ./post.rle", 0);
        assert!(message.contains("the text before the pattern") && message.contains(copy), "{message}");
        assert_eq!(folder.text(copy), post);
    }
    let described = "#Life 1.05\n#D A bar\n#P 0 0\n***\n";
    folder.write("bar.lif", described);
    folder.output("run bar.lif -o bar.lif");
    assert_eq!(folder.text("bar.old.lif"), described);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    std::fs::set_permissions(folder.path("glider.rle"), PermissionsExt::from_mode(0o640)).unwrap();
    folder.output("run glider.rle -g 4 -o glider.rle");
    assert_eq!(folder.path("glider.rle").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_save_keeps_the_rule_unless_its_loss_is_asked_for() {
    let folder = Folder::new();
    for output in ["-o a.cells", "-o a.lif", "-o - --format plaintext"] {
        let message = folder.messages(&format!("run glider.rle --rule B2/S -g 1e9 {output}"), 1);
        assert!(message.contains("cannot hold the rule B2/S") && message.contains("--lossy"), "{message}");
    }
    assert_eq!(folder.names(), ["glider.rle"]);
    folder.output("run glider.rle --rule B2/S -o a.cells --lossy");
    assert_eq!(folder.json("run a.cells")["population"], 5);
}
