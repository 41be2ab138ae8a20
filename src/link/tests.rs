use super::*;
use crate::start::Soup;
use crate::support::error::ErrorKind;

const PAGE: &str = "https://example.org/life/";
const CAMERA: Camera = Camera { centre: (-7, 1 << 40), cell_size: 0.125 };

fn follow(fragment: &str) -> Result<Linked> {
    read(&format!("{PAGE}#{fragment}"), None, &Progress::default())
}

fn refusal(fragment: &str) -> String {
    follow(fragment).err().expect("it is refused").to_string()
}

fn link_to(pattern: &Pattern) -> Result<String> {
    write(PAGE, pattern, CAMERA, &Progress::default())
}

fn packed(bytes: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    BASE64_URL_SAFE_NO_PAD.encode(packer.finish().unwrap())
}

#[test]
fn a_link_gives_back_its_pattern_rule_and_view() {
    let rules = ["B3/S23", "B36/S23:T40,30", "345/2/4", "WireWorld", "R2,C0,M1,S3..5,B3..4,NM"];
    for (seed, rule) in rules.into_iter().enumerate() {
        let soup = Soup { size: (24, 20), density: 0.4, seed: seed as u64 };
        let mut pattern = soup.pattern(rule.parse().unwrap()).unwrap();
        pattern.generation = 1_000_001u32.into();
        let link = link_to(&pattern).unwrap();
        assert!(is_link(&link) && !is_embedded(&link) && names_a_pattern(&link));
        let linked = read(&link, None, &Progress::default()).unwrap();
        assert_eq!(linked.loaded.pattern.to_rle(), pattern.to_rle());
        assert_eq!(linked.camera, Some(CAMERA));
    }
}

#[test]
fn a_vast_regular_pattern_fits_and_a_vast_random_one_is_refused() {
    let gun = library::find("gosper-glider-gun").unwrap().pattern();
    let mut universe = crate::Universe::new(gun).unwrap();
    universe.advance(1u64 << 40).unwrap();
    let link = link_to(&universe.pattern()).unwrap();
    assert_eq!(read(&link, None, &Progress::default()).unwrap().loaded.pattern.cells, universe.pattern().cells);

    let soup = Soup { size: (1700, 1700), density: 0.5, seed: 1 }.pattern(Default::default()).unwrap();
    assert_eq!(link_to(&soup).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_link_of_version_1_keeps_opening() {
    let linked = follow("v=1&x=1&y=2&zoom=16&cells=eJyrULBVMNZRqIRQRaU5qUCWk7GZfrCRMVdSvooREBvnK3IBAMV5CaQ").unwrap();
    assert_eq!(linked.loaded.pattern.cells, "bo$2bo$3o!".parse::<Pattern>().unwrap().cells);
    assert_eq!(linked.loaded.pattern.rule.to_string(), "B36/S23");
    assert_eq!(linked.camera, Some(Camera { centre: (1, 2), cell_size: 16.0 }));
}

#[test]
fn names_and_apgcodes_are_links_too() {
    let gun = follow("Gosper%20glider%20gun&embed&run").unwrap();
    assert_eq!((gun.loaded.pattern.population(), gun.runs, gun.camera), (36, true, None));
    let glider = follow("xq4_153&rule=B36/S23&colour=red").unwrap();
    assert_eq!((glider.loaded.pattern.population(), glider.runs), (5, false));
    assert_eq!(glider.loaded.pattern.rule.to_string(), "B36/S23");
    assert!(glider.loaded.warnings[0].contains("`colour`"));
    assert!(is_embedded("http://a/#embed") && !names_a_pattern("http://a/#embed"));
    assert!(!is_link("#C https://example.org/#a\no!") && !is_link("https://example.org/"));
}

#[test]
fn a_link_that_is_cut_short_anywhere_is_refused() {
    let link = link_to(&library::find("pulsar").unwrap().pattern()).unwrap();
    for length in PAGE.len()..link.len() {
        assert!(read(&link[..length], None, &Progress::default()).is_err(), "{}", &link[..length]);
    }
}

#[test]
fn a_broken_or_enormous_link_says_what_is_wrong() {
    let bomb = format!("cells={}", packed(&vec![b'b'; MOST_UNPACKED_BYTES + 1]));
    let archive = format!("cells={}", packed(&[0x1f, 0x8b, 8, 0]));
    let long = "a".repeat(LONGEST_LINK);
    for (fragment, cause) in [
        ("", "holds no pattern"),
        ("v=2&glider", "newer Lifelike"),
        ("glider&block", "more than one"),
        ("glider&x=9223372036854775807", "not a coordinate"),
        ("glider&zoom=NaN", "not a size"),
        ("glider&rule=/etc/a.RULE", "not a rule's name"),
        ("%ff", "not text"),
        ("%1b[2J", "`\u{fffd}[2J` is neither"),
        (&bomb, "more than 16 MiB"),
        (&archive, "not text"),
        (&long, "500,000 characters"),
    ] {
        assert!(refusal(fragment).contains(cause), "{}", refusal(fragment));
    }
}
