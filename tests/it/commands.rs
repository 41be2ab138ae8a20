use serde_json::{Value, json};

use crate::folder::Folder;

#[test]
fn run_reports_as_json() {
    let mut report = Folder::new().json("run glider.rle -g 4");
    assert!(report["seconds"].take().is_number());
    let bounds = json!({"x": 1, "y": 1, "width": 3, "height": 3});
    assert_eq!(
        report,
        json!({"rule": "B3/S23", "generation": 4, "population": 5, "bounds": bounds, "engine": "tiled", "seconds": null})
    );
    assert_eq!(Folder::new().json("run diehard -g 130")["bounds"], Value::Null);
}

#[test]
fn without_an_adapter_the_gpu_engine_says_so() {
    // No build has this back end.
    let run = Folder::new().command("run glider.rle -g 4 --engine gpu").env("WGPU_BACKEND", "gl").assert().failure();
    let message = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(message.contains(if cfg!(feature = "gpu") { "no GPU adapter" } else { "this build" }), "{message}");
}

#[test]
fn large_numbers_stay_exact() {
    let report = Folder::new().output("run xp2_7 -g 10^30 --json");
    assert!(report.contains(&format!("\"generation\":1{},", "0".repeat(30))), "{report}");
}

#[test]
fn a_pattern_goes_through_every_format_and_a_pipe() {
    let folder = Folder::new();
    let steps =
        ["glider.rle -g 2 -o a.mc.gz", "a.mc.gz -g 2 -o b.lif", "b.lif -o c.txt --format plaintext", "c.txt -o d.rle"];
    steps.iter().for_each(|step| drop(folder.output(&format!("run {step}"))));
    let piped = folder.command("run - -g 4 -o -").write_stdin(folder.file("d.rle")).assert().success();
    piped.stdout("#CXRLE Pos=1,1 Gen=4\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

#[test]
fn history_goes_on_and_off() {
    let folder = Folder::new();
    folder.output("run blinker --history on -g 1 -o marked.rle");
    let (marked, plain) = (folder.json("run marked.rle"), folder.json("run marked.rle --history off"));
    assert_eq!([&marked["rule"], &marked["population"]], [&json!("LifeHistory"), &json!(5)]);
    assert_eq!([&plain["rule"], &plain["population"]], [&json!("B3/S23"), &json!(3)]);
}

#[test]
fn population_goes_to_csv() {
    assert_eq!(
        Folder::new().output("run diehard -g 130 --every 64 --csv -"),
        "generation,population\n0,7\n64,25\n128,3\n130,0\n"
    );
}

#[test]
fn term_prints_the_classic_preset() {
    let printed = Folder::new().output("term --seed 1 --delay 0");
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines.len(), 51 * 42);
    for (generation, frame) in lines.chunks(42).enumerate() {
        let population = frame[2..].concat().matches('O').count();
        assert_eq!(frame[..2], [&format!("Generation: {generation}/50, population: {population}"), ""]);
        assert!(frame[2..].iter().all(|row| row.len() == 80 && row.chars().all(|c| "O.".contains(c))));
        assert!(generation > 0 || (720..880).contains(&population));
    }
    assert!(Folder::new().output("term --density 0").ends_with("....\nAll cells are dead.\n"));
}

#[test]
fn flags_override_presets() {
    let folder = Folder::new();
    assert_eq!(folder.json("run --preset classic --rule highlife --random 30x20")["rule"], "B36/S23:P30,20");
    for seed in 0..5 {
        let paper = folder.json(&format!("run --preset paper --seed {seed}"));
        assert_eq!(paper["rule"], "B3/S23");
        let population = paper["population"].as_u64().unwrap();
        assert!((1..200).contains(&population), "{paper}");
        assert!(paper["bounds"]["width"].as_u64().unwrap() <= 20, "{paper}");
    }
}

#[test]
fn identify_has_every_key() {
    let found = Folder::new().json("identify glider.rle");
    let expected = json!({"kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "apgcode": "xq4_153", "name": "glider", "generation": null});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(found.get(key), Some(value)));
}

#[test]
fn collide_lists_and_filters() {
    let folder = Folder::new();
    assert!(folder.output("collide glider.rle xq4_153").ends_with("\n71 collisions\n"));
    assert!(folder.output("collide glider glider --leaves xs4_cc").ends_with("\n6 collisions\n"));
    let found = folder.json("collide glider glider --leaves eater");
    let [only] = &found["collisions"].as_array().unwrap()[..] else { panic!("{found}") };
    folder.write("collision.rle", only["rle"].as_str().unwrap());
    let identified = folder.json("identify collision.rle");
    assert_eq!([&only["objects"], &only["generation"]], [&identified["objects"], &identified["generation"]]);
    assert_eq!(folder.json("collide block blinker --rule HighLife"), json!({"rule": "B36/S23", "collisions": []}));
}

#[test]
fn find_prints_and_saves_patterns_that_can_be_read_again() {
    let folder = Folder::new();
    let ship = folder.json("find spaceship --size 4x4 --period 4 --moves=-1,1 --fewest");
    assert_eq!(
        [&ship["outcome"], &ship["complete"], &ship["results"][0]["name"]],
        [&json!("found"), &json!(true), &json!("glider")]
    );
    assert_eq!(
        folder.json("find oscillator --size 4 --period 3"),
        json!({"outcome": "none", "complete": true, "results": []})
    );
    assert_eq!(folder.json("find oscillator --size 40 --period 19 --seconds 0")["outcome"], "unknown");
    folder.write("parent.rle", &folder.output("find parent glider.rle -g 2"));
    folder.output("run parent.rle -g 2 -o child.rle");
    assert_eq!(folder.json("identify child.rle")["name"], "glider");
    folder.write("box.cells", "!Period: 2\n???\nOOO\n???\n");
    assert!(folder.output("find template box.cells").starts_with("#C blinker, 3 cells\n"));
    assert!(folder.output("find still-life box.cells").starts_with("Proved impossible"));
    folder.output("find still-life --size 3 --all -o all.rle");
    assert_eq!(folder.json("run all.rle")["population"], 4 + 4 + 5 + 6);
}

#[test]
fn shards_merge_to_the_same_bytes_and_samples_open() {
    let folder = Folder::new();
    for shard in 1..=2 {
        std::fs::write(
            folder.path(&format!("{shard}.json")),
            folder.output(&format!("census --soups 20 --seed 7 --shard {shard}/2 --json")),
        )
        .unwrap();
    }
    assert_eq!(folder.output("census merge 2.json 1.json --json"), folder.output("census --soups 20 --seed 7 --json"));
    folder.command("census merge 1.json 1.json").assert().code(1);
    assert_eq!(folder.json("run --seed 7 --soup 3")["bounds"]["width"], 16);
}

#[test]
fn render_patterns_and_completions() {
    let folder = Folder::new();
    folder.output("render pulsar -o pulsar.gif --theme light --size 90x60");
    assert_eq!(folder.file("pulsar.gif")[..10], *b"GIF89a\x5a\0\x3c\0");
    assert!(folder.output("patterns gosper gun").contains("gosper-glider-gun"));
    assert!(folder.output("patterns glider").starts_with("By name\n  glider "));
    assert!(folder.output("patterns").starts_with("Start here\n  glider "));
    assert!(folder.output("completions bash").contains("--generations"));
}

#[test]
fn errors_name_their_cause_and_set_the_status() {
    let folder = Folder::new();
    std::fs::write(folder.path("bad.rle"), "x = 1, y = 1\no?!").unwrap();
    for (arguments, status, cause) in [
        ("run bad.rle", 1, "error: bad.rle: line 2: unexpected `?` in the cells\n"),
        ("run missing.rle", 1, "missing.rle: there is no such file"),
        ("run glider.rle --rule B39/S23", 1, "at most 8"),
        ("run glider.rle --rule Life:T9 --engine hashlife", 1, "bounded grid"),
        ("run glider.rle -g 2^70", 1, "coordinate limit"),
        ("run glider.rle -o out.png", 1, "gives no format"),
        ("render diehard -g 130 -o out.png", 1, "nothing to draw: all cells are dead at generation 130"),
        ("render glider.rle -g 2^70 -o none/out.png", 1, "none/out.png: its folder does not exist"),
        ("run --random 3000 -g 9 --memory 1MiB", 1, "memory limit"),
        ("run --random 999999", 1, "limit"),
        ("run glider.rle -g ten", 2, "whole number"),
        ("run glider.rle --json -o -", 2, "standard output"),
        ("collide glider block --leaves blokc", 1, "`blokc` is not the name of an object"),
        ("collide glider highlife-bomber", 1, "--rule runs them all in one"),
        ("census --soups 5 --seed 1 --shard 0/2", 2, "from 1 to N"),
        ("glider.rle", 1, "use `lifelike run`"),
        ("glider.rle blinker", 1, "use `lifelike run`"),
        ("glider.rle bad.rle", 1, "bad.rle: line 2"),
        ("run glider.rle blinker", 2, "blinker"),
    ] {
        let message =
            String::from_utf8(folder.command(arguments).assert().code(status).stdout("").get_output().stderr.clone())
                .unwrap();
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
