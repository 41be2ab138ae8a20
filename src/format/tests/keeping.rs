//! What the reader skips is written again, or else is named.

use super::*;

const TIMELINE: &str = "#FRAMES 2 0 2^0\n***$\n4 0 0 0 1\n#FRAME 0 2\n*$*$*$\n4 0 0 0 3\n#FRAME 1 4\n";

fn text(pattern: &Pattern, format: Format) -> String {
    to_text(pattern, format, &Progress::default()).unwrap()
}

#[test]
fn what_follows_a_pattern_survives_both_formats() {
    for appendix in [
        "#N Block\n#C its own comment\nx = 2, y = 2, rule = B36/S23\n2o$2o!\n",
        "@RULE Unused\n\n@COLORS\n  1 255 0 0\n",
        "#Life 1.06\n0 0\n",
        "2o$2o!\n",
    ] {
        let loaded = load(format!("{GLIDER}Found in 1969.\n{appendix}")).unwrap();
        assert_eq!((loaded.left_behind.len(), loaded.pattern.name()), (0, ""));
        let recovered = pattern(&text(&loaded.pattern, Format::Macrocell));
        assert_eq!(recovered, loaded.pattern);
        let saved = text(&recovered, Format::Rle);
        assert!(saved.ends_with(&format!("3o!\n{appendix}")), "{saved}");
        assert_eq!(pattern(&saved), loaded.pattern);
    }
}

#[test]
fn a_list_of_apgcodes_keeps_the_rest() {
    assert!(text(&pattern("xs4_33\nxp2_7\nxq4_153\n"), Format::Rle).ends_with("2o!\nxp2_7\nxq4_153\n"));
}

#[test]
fn a_timeline_survives_edits_and_a_change_of_rule() {
    let recorded = pattern(&format!("[M2]\n#R B3/S23\n{TIMELINE}**$**$\n4 0 0 0 5\n"));
    assert_eq!(recorded.population(), 4);
    for cells in [pattern(GLIDER).cells, Cells::default()] {
        let edited = Pattern { cells, ..recorded.clone() };
        assert!(text(&edited, Format::Macrocell).contains(TIMELINE));
        assert_eq!(pattern(&text(&edited, Format::Macrocell)), edited);
    }
    let in_another_rule = recorded.with_rule("/2/3".parse().unwrap()).unwrap();
    assert_eq!(pattern(&text(&in_another_rule, Format::Macrocell)), in_another_rule);
    assert_eq!(Format::Rle.losses(&recorded), ["the recorded timeline"]);
}

#[test]
fn what_is_not_carried_is_named() {
    for (file, what) in [
        (format!("Look!\n{GLIDER}").into_bytes(), "the text before the pattern"),
        (format!("[code]{GLIDER}[/code] Regards").into(), "the text after the pattern"),
        (".O\n..O\nOOO\n\nRegards".into(), "the text after the pattern"),
        (format!("#r 23/36\n{GLIDER}").into(), "a second rule"),
        ("[M2]\n*$\n.*$\n4 0 0 0 2".into(), "nodes that are not part of the pattern"),
        (zipped(&[("a.rle", GLIDER)]), "the rest of the zip"),
    ] {
        assert_eq!(load(file).unwrap().left_behind, [what]);
    }
    assert_eq!(load(format!("\n```\n{GLIDER}```\n")).unwrap().left_behind, [""; 0]);
}

#[test]
fn files_that_golly_misreads_get_a_warning() {
    let warnings =
        |text: &str, format| write(&pattern(text), format, &mut std::io::sink(), &Progress::default()).unwrap();
    for (misread, sound, format) in [
        ("#CXRLE Pos=2147483648,0\nx = 1, y = 1\no!", "#CXRLE Pos=2147483647,0\nx = 1, y = 1\no!", Format::Rle),
        ("#CXRLE Pos=-2000000000,0\nx = 0, y = 0\no3000000000bo!", "o1000000000bo!", Format::Rle),
        ("o19999bo!", "o19998bo!", Format::Plaintext),
        ("x = 1, y = 1, rule = B03/S23\no!", "x = 1, y = 1, rule = B03/S238\no!", Format::Macrocell),
    ] {
        assert!(matches!(&warnings(misread, format)[..], [warning] if warning.starts_with("Golly")), "{misread}");
        assert_eq!(warnings(sound, format), [""; 0]);
    }
}

#[test]
fn the_pastes_of_a_second_pattern_stay_its_own() {
    let mut first = pattern(&format!("[code]{GLIDER}[/code]\n[code]#C [[ PASTE 3o! 9 9 ]]\n{GLIDER}[/code]"));
    for _ in 0..2 {
        first = pattern(&text(&first, Format::Rle));
        assert_eq!((first.population(), first.notes.appendix.lines().count()), (5, 5));
    }
}
