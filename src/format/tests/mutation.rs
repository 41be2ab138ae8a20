//! The readers under random damage.

use super::*;

/// Whatever is done to a file, reading it ends in an error or in a pattern that can be saved and read again.
#[test]
fn mutated_files_never_panic() {
    let texts = SAMPLES.into_iter().chain([
        "xp15_4r4z4r4",
        "[M2]\n#R /2/3\n1 0 1 2 0\n2 1 0 0 1\n",
        "[code]x=1,y=1,rule=/2/99:K9*+1,4 pA![/code]",
        "x = 2, y = 1, h = 3, rule = A, fps = 2\n2o3!\n@RULE A\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n\
         1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n",
        "[M2]\n#@ 1 2 3 4 5\n#> x = 1, y = 1\n#FRAMES 1 0 2^0\n*$\n4 0 0 0 1\n#FRAME 0 2\n",
        "! \"a\"\n2k3h@!\n2.O\n3\nO\n",
        "#R 1 1\n1 0\n#B a\n#P\n*\n#E\n",
        "#MCLife 1.0\n#GAME Rules table\n#RULE 2,1,0,0,1\n#L 2A\n",
        "#MCell\n#GAME Weighted Life\n#RULE NW1,SE-2,HI3,RS1,RB1\n#L A\n",
        "Words.\n. * .\n* * *\nMore `words`.",
        "#CXRLE Pos=3,3 Gen=2\nx = 3, y = 3\n$bo!\n[[ X 1.5 Z 4 TRACKLOOP 4 1/4 0 STOP 9 COLOR LABEL red ]]",
        "x = 0, y = 0\n2$o!\n#C [[ LABELT 1 9 2 LABELTRACK 1 -1 LABEL 1 -2.5 4 \"a\\n\" ARROW 1 2 3 4 5 ]]",
        "o!\n[[ RLE a 2o$o! 1 1 RCW RECIPE R 2 PASTEMODE 6 PASTE a[2] 3 -3 YT 1 2 PASTET 0 R 1 PASTE o! ]]",
        "x = 1, y = 1, rule = /2/4:T9\nB!\n[[ PASTEDELTA 1 2 PASTET EVERY 3 0 9 PASTE RANDCELLS 2 2 1 1 FLIP ]]",
        "xp2_7/b36s23",
    ]);
    let mut seeds: Vec<Vec<u8>> = texts.map(Vec::from).collect();
    seeds.extend([gzipped(GLIDER.as_bytes()), zipped(&[("a", GLIDER)])]);
    let pieces = [
        "\n",
        "$",
        "!",
        "#",
        "9",
        "0",
        "-",
        "é",
        "`",
        " ",
        "=",
        "z",
        "y",
        ":",
        "#P ",
        "#R ",
        "\"",
        ".",
        "/",
        "e",
        "\n@RULE A\n",
        "[code]",
        "4611686018427387904",
        "18446744073709551615",
    ];
    let rounds = std::env::var("LIFELIKE_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    for_each_seed(rounds, |random| {
        let mut bytes = seeds.choose(random).unwrap().clone();
        for _ in 0..random.random_range(1..5) {
            let start = random.random_range(0..=bytes.len());
            let end = (start + random.random_range(0..3)).min(bytes.len());
            let other = seeds.choose(random).unwrap();
            let replacement = match random.random_range(0..4) {
                0 => vec![random.random()],
                1 => other[random.random_range(0..other.len())..].to_vec(),
                2 => Vec::new(),
                _ => pieces.choose(random).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(start..end, replacement);
        }
        if let Ok(Loaded { pattern: read, .. }) = load(&bytes) {
            let saved = to_text(&read, Format::Macrocell, &Progress::default()).unwrap();
            assert_eq!(load(&saved).map(|again| again.pattern.cells).as_ref(), Ok(&read.cells), "{saved}");
            let script = read.viewer_script();
            script
                .labels
                .iter()
                .for_each(|label| assert!(label.shown(1e9, 8.0).is_none_or(|shown| shown.alpha <= 1.0)));
            if read.population() < 1000 {
                let later = Pattern { generation: &read.generation + 4u8, ..read };
                let saved = later.to_rle().unwrap();
                assert_eq!(load(&saved).map(|again| again.pattern.population()), Ok(later.population()), "{saved}");
            }
        }
    });
}
