//! Where the commands look for a rule.

use crate::folder::Folder;

/// A table under which one cell goes to this state.
fn table(state: u8) -> String {
    format!("n_states:9\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{state}\n")
}

fn rule_file(name: &str, state: u8) -> String {
    format!("@RULE {name}\n@TABLE\n{}", table(state))
}

#[cfg(target_os = "linux")]
#[test]
fn the_nearest_definition_wins() {
    let folder = Folder::new();
    let places = ["posts", "first", "second", "listed", ".local/share/lifelike/rules", ".golly/Rules"];
    for (place, state) in places.iter().zip(2..) {
        folder.write(&format!("{place}/Mine.rule"), &rule_file("Mine", state));
    }
    folder.write("posts/a.rle", "x = 1, y = 1, rule = Mine\nA!");
    let run = || {
        let mut command = folder.command("run posts/a.rle -g 1 -o - --rules first --rules second");
        command.env("LIFELIKE_RULES", "missing:listed").output().unwrap()
    };
    for (place, letter) in places.iter().zip('B'..) {
        let saved = String::from_utf8(run().stdout).unwrap();
        assert!(saved.contains(&format!("\n{letter}!\n@RULE Mine\n")), "{place}: {saved}");
        std::fs::remove_file(folder.path(&format!("{place}/Mine.rule"))).unwrap();
    }
    let message = String::from_utf8(run().stderr).unwrap();
    assert!(message.contains("Mine.rule") && places.iter().all(|place| message.contains(place)), "{message}");
}

#[test]
fn a_saved_pattern_opens_when_its_rule_file_is_gone() {
    let folder = Folder::new();
    folder.write("old/Mine.table", &table(5));
    folder.write("one.rle", "o!");
    for name in ["a.rle", "a.mc"] {
        folder.output(&format!("run one.rle --rule old/Mine.table:T9,9 -o {name}"));
    }
    std::fs::remove_dir_all(folder.path("old")).unwrap();
    for name in ["a.rle", "a.mc"] {
        assert!(folder.output(&format!("run {name} -g 1 -o -")).contains("rule = Mine:T9,9\nE!"));
    }
}

#[test]
fn a_rule_takes_its_looks_from_its_relatives_but_life_stays_life() {
    let folder = Folder::new();
    folder.write("Worm-1.rule", "@RULE Worm-1\n@NAMES\n1 head\n");
    folder.write("rules/Worm-1.tree", "not reached");
    folder.write("rules/Worm-1.rule", &rule_file("Worm-1", 2));
    folder.write("rules/Worm-shared.rule", "@RULE Worm-shared\n@COLORS\n1 9 8 7\n");
    folder.write("rules/Life.rule", &rule_file("Life", 2));
    let saved = folder.output("run glider.rle --rule Worm-1 --rules rules -o -");
    assert!(["1 head", "1 9 8 7", "@TABLE"].iter().all(|part| saved.contains(part)), "{saved}");
    assert_eq!(folder.json("run glider.rle --rule Life --rules rules")["rule"], "B3/S23");
    let listed = folder.output("rules worm-1 --rules rules");
    assert!(listed.starts_with("Files in rules\n  Worm-1\n"), "{listed}");
    assert!(folder.output("rules wireworld").starts_with("Built in\n  WireWorld"));
    assert!(folder.messages("run rules/Life.rule", 1).contains("give it to --rule"));
}

#[test]
fn life_keeps_the_live_cells_of_a_super_pattern() {
    let folder = Folder::new();
    folder.write("super.rle", "x = 6, y = 1, rule = LifeSuper\nABMNFpA!");
    assert!(folder.output("run super.rle --rule Life -o -").ends_with("obo2bo!\n"));
    assert!(folder.messages("run super.rle --rule Life", 0).contains("1 wall cell dropped"));
}

#[test]
fn a_rule_file_may_have_any_name_and_any_path() {
    let folder = Folder::new();
    folder.write("B2S1.rule", &rule_file("B2S1", 5));
    folder.write("B2_S1.rule", &rule_file("B2_S1", 5));
    assert!(folder.output("run glider.rle --rule B2S1 -o -").contains("rule = B2S1\n"));
    assert_eq!(folder.json("run glider.rle --rule B2/S1")["rule"], "B2/S1");
    // On Windows a whole path has a colon already.
    let name = if cfg!(windows) { "Mine.rule" } else { "C:/Mine.rule" };
    folder.write(name, &rule_file("Mine", 5));
    for (grid, rule) in [("", "Mine:P80,40"), (":T90,90", "Mine:T90,90")] {
        let mut command = folder.command("run --preset classic --json --rule");
        let output = command.arg(format!("{}{grid}", folder.path(name).display())).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("\"{rule}\"")), "{output:?}");
    }
}

#[cfg(feature = "lua")]
#[test]
fn a_script_finds_each_patterns_own_rule() {
    let folder = Folder::new();
    let cells = |rule| format!("x = 1, y = 1, rule = {rule}\nA!\n");
    folder.write("other.rle", &(cells("WireWorld") + &rule_file("WireWorld", 2)));
    folder.write("mine.rle", &cells("WireWorld"));
    folder.write("post.rle", &(cells("Posted") + &rule_file("Posted", 2)));
    folder.write("bare.rle", &cells("Posted"));
    let lua = r#"local g = golly()
        g.open("other.rle") g.setrule(g.getrule() .. ":T9,9") print(g.numstates())
        g.open("mine.rle") print(g.numstates())
        g.open("post.rle") print((pcall(g.open, "bare.rle")))
        g.open("mine.rle") g.setrule("Posted") print(g.numstates())"#;
    folder.write("a.lua", lua);
    assert!(folder.output("script a.lua").starts_with("9\n4\nfalse\n9\n"));
}
