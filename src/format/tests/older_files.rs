//! The kinds of file that public collections hold from before RLE settled down.

use super::*;

#[test]
fn gliders_of_every_age() {
    for (text, rule, corner) in [
        ("! \"ship\" (cells 5)\n1k12h@!\n.O.\n2.O\n3O\n", "B3/S23", (-12, -1)),
        ("@!\n.O\n..O\nOOO\n", "B3/S23", (0, 0)),
        ("#N a ship\n#R\n1 0\n2 1\n0 2\n1 2\n2 2\n", "B3/S23", (0, 0)),
        ("#U 23/36\n#R 10 20\n1 0\n2 1\n#A\n10 22\n#P 11 22\n**\n", "B36/S23", (10, 20)),
        ("#Life 1.02\n#P -1 -1\n.*\n..*\n***\n", "B3/S23", (-1, -1)),
        ("x = 3, y = 3, h = 10, v = -20, rule = B36/S23, fps = 20\nbo$2bo$3o!", "B36/S23", (0, 0)),
        ("x=3,y=3,rules=23/36:T9,9,color=255 0 0,skip=2\nbo$2bo$3o!", "B36/S23:T9,9", (-1, -1)),
        ("rule = B36/S23, x = 3, y = 3, skip = 2 bo$2bo$3o!", "B36/S23", (0, 0)),
        ("x = 3, y = 3, rule =\nbo$2bo$3o12!", "B3/S23", (0, 0)),
        ("Well\n...\nI like it:\n***\nsee `o` here\n\n.*.\n..*\n***\nbox.\nAttachments\n--\n", "B3/S23", (0, 0)),
        (":ship: A small one.\n\t.X.\n\t..X\n\tXXX\n   Another:\n\tXX.\n\tXX.\n", "B3/S23", (0, 0)),
        ("Spaced out:\n. O .\n. . O\nO O O\nxoxo, me", "B3/S23", (0, 0)),
        ("#MCLife 1.0\n#GAME Life\n#RULE 23/36\n#L .A$..A$3A\n", "B36/S23", (0, 0)),
        ("#MCLife 1.0\n#R 23/36\n#P 4 4\n.*\n..*\n***\n", "B36/S23", (4, 4)),
        ("#MCell 3.00\n#GAME Vote for Life\n#RULE 46789\n#L .A$..A$3A\n", "B4678/S35678", (0, 0)),
        ("#MCell 4.20\n#GAME Rules table\n#RULE 1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1\n#L .A$..A$3A", "B3/S23", (0, 0)),
    ] {
        let found = load(text).unwrap_or_else(|error| panic!("{text}: {error}")).pattern;
        assert_eq!(found.cells, pattern(GLIDER).cells.moved(corner.0, corner.1).unwrap(), "{text}");
        assert_eq!(found.rule.to_string(), rule, "{text}");
    }
    assert_eq!(pattern("x = 1, y = 1, h = 10, rule = Life, fps = 20\no!").notes.comments, ["h = 10, fps = 20"]);
    assert_eq!(pattern("x = 1, y = 1, rule = Life # a cell\no!").notes.comments, ["a cell"]);
    assert_eq!(pattern("!\n@!\nO\n3\nO\n").cells, pattern("o4$o!").cells);
}

#[test]
fn mcells_tables_run() {
    let in_table =
        |table: &str, cells: &str| pattern(&format!("#MCell 4\n#GAME Rules table\n#RULE {table}\n#L {cells}"));
    let historical = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    assert_eq!(in_table(historical, "AB").rule.to_string(), "LifeHistory");
    let marked = in_table(&format!("{historical},\n#RULE 0,8,8,3,3"), "CEH");
    assert_eq!(listed(&marked.cells), [((0, 0), 5), ((1, 0), 3), ((2, 0), 4)]);

    // Brian's Brain: born beside two, and then one generation of rest.
    let brain = in_table("1,0,0,0,0,1,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2", "2A$2B.A$3.A");
    let [as_table, as_generations] = [brain.rule, "/2/3".parse().unwrap()].map(|rule| {
        let mut universe = crate::Universe::new(Pattern { rule, ..brain.clone() }).unwrap();
        universe.advance(12u8).unwrap();
        universe.pattern().cells
    });
    assert!(as_table == as_generations && !as_table.is_empty());
    assert_eq!(pattern(&brain.to_rle().unwrap()), brain);
}

#[test]
fn xlifes_parts_never_pass_for_the_pattern() {
    for text in [
        "#B sq\n#P 0 0\n**\n**\n#E\n#I :sq 0 0 0 1 0\n",
        "#P\n***\n#I gun\n",
        "#I gun 10 10\n",
        "#M\nx = 3, y = 1\n3o!\n#I gun 10 10 1\n",
        "#B sq\n#P 0 0\n**\n**\n#E\n",
    ] {
        assert!(load(text).err().unwrap().to_string().contains("Xlife"), "{text}");
    }
    let with_part = load("#B sq\n#P 5 5\n**\n**\n#E\n#I think so\n#P 0 0\n***\n").unwrap();
    assert_eq!((with_part.pattern.population(), with_part.left_behind), (3, vec!["Xlife's parts".into()]));
}

#[test]
fn an_encrypted_entry_does_not_spoil_a_zip() {
    let mut zip = zipped(&[("secret.txt", "words"), ("a.rle", GLIDER)]);
    // The lowest bit of the flags, in the first entry's header and in the directory.
    let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[6] |= 1;
    zip[directory + 8] |= 1;
    let loaded = load(zip).unwrap();
    assert_eq!(loaded.pattern.population(), 5);
    assert_eq!(loaded.warnings, ["secret.txt: the entry is encrypted; it was skipped"]);
}

#[test]
fn scattered_cells_are_shared_and_limited() {
    let grid = pattern(&format!("x = 0, y = 0\n{}!", ("o127b".repeat(256) + "128$\n").repeat(256)));
    assert_eq!(grid.population(), 1 << 16);
    assert!(grid.cells.bytes_beyond(&Default::default()) < 3 << 20);

    let mut builder = crate::pattern::Builder::default();
    let twice_the_limit = (crate::support::memory::reading_allowance() as i64) << 24;
    let outcome = (0..twice_the_limit).try_for_each(|column| builder.add_word((column * 64, 0), 1));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn weighted_life_with_even_weights_is_life() {
    let rule = "NW2,NN2,NE2,WW2,ME-1,EE2,SW2,SS2,SE2,HI0,RS3,RS5,RB6,RB99";
    let glider = pattern(&format!("#MCell 4\n#GAME Weighted Life\n#RULE {rule}\n#L .A$..A$3A"));
    let mut universe = crate::Universe::new(glider.clone()).unwrap();
    universe.advance(4u8).unwrap();
    assert_eq!(universe.pattern().cells, glider.cells.moved(1, 1).unwrap());
}
