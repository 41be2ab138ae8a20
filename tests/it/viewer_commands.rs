//! LifeViewer's commands take effect on the command line.

use crate::folder::{Folder, GLIDER};

/// Each frame's delay in hundredths of a second, and the colour of each of its pixels.
struct Film {
    width: usize,
    frames: Vec<(u16, Vec<[u8; 3]>)>,
}

fn render(script: &str, flags: &str) -> Film {
    let folder = Folder::new();
    folder.write("a.rle", &format!("#CXRLE Pos=500,-70\n{GLIDER}#C [[ {script} ]]\n"));
    folder.output(&format!("render a.rle -o a.gif {flags}"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    let width = decoder.width().into();
    let frames = decoder.into_iter().map(Result::unwrap);
    let colours = |frame: &gif::Frame| frame.buffer.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    Film { width, frames: frames.map(|frame| (frame.delay, colours(&frame))).collect() }
}

impl Film {
    /// The middle of the pure red pixels of a frame.
    fn red_middle(&self, frame: usize) -> Option<[usize; 2]> {
        let pixels = self.frames[frame].1.iter().enumerate();
        let red: Vec<_> = pixels.filter(|(_, colour)| **colour == [255, 0, 0]).map(|(index, _)| index).collect();
        let middle = |along: Vec<usize>| Some((along.iter().min()? + along.iter().max()?) / 2);
        let across = middle(red.iter().map(|index| index % self.width).collect())?;
        Some([across, middle(red.iter().map(|index| index / self.width).collect())?])
    }
}

#[test]
fn a_label_is_drawn_where_and_when_it_should_be() {
    let script = "ZOOM 10 X 2 STOP 3 COLOR LABEL Red LABELSIZE 30 LABELT 1 2 0 LABELTRACK 3 0 LABEL 1 -3 10 \"HOH\"";
    let film = render(script, "--size 200x160");
    assert_eq!(film.frames.len(), 4);
    assert_eq!([film.red_middle(0), film.red_middle(3)], [None; 2]);
    for (frame, expected) in [(1, [80, 40]), (2, [110, 40])] {
        let found = film.red_middle(frame).unwrap();
        assert!((0..2).all(|axis| found[axis].abs_diff(expected[axis]) <= 3), "{found:?}");
    }
    assert_eq!(render(script, "--size 200x160 --no-script").red_middle(1), None);
}

#[test]
fn playback_follows_the_script_unless_a_flag_says_otherwise() {
    let script = "ZOOM 8 STEP 4 GPS 5 TRACKLOOP 12 1/4 1/4";
    let tracked = render(script, "--size 64x64");
    assert_eq!((tracked.frames.len(), tracked.frames[0].0), (3, 20));
    assert!(tracked.frames[0] == tracked.frames[2]);
    let fixed = render("ZOOM 8 STEP 4 LOOP 12", "--size 64x64");
    assert!(fixed.frames[0].1 == tracked.frames[0].1 && fixed.frames[2].1 != tracked.frames[2].1);
    let overridden = render(script, "--size 64x64 --every 2 --delay 0.5");
    assert_eq!((overridden.frames.len(), overridden.frames[0].0), (6, 50));
}

#[test]
fn a_timed_paste_reaches_every_command() {
    let folder = Folder::new();
    folder.write("post.txt", "Wait for it:\n[code]x = 0, y = 0\n!\n[[ STOP 3 PASTET 2 PASTE 2o$2o! 5 0 ]][/code]\n");
    assert_eq!(folder.output("run post.txt -g 3 --csv -"), "generation,population\n0,0\n1,0\n2,4\n3,4\n");
    assert_eq!(folder.json("run post.txt -g 3 --no-script")["population"], 0);
    assert!(folder.output("term post.txt -g 3 --delay 0").contains("Generation: 3/3, population: 4"));
    assert!(folder.messages("identify post.txt", 1).contains("--no-script"));
    folder.output("render post.txt -o a.gif");

    let film = render("STOP 2 PASTET 2 PASTEMODE ZERO PASTE 9b9$9b! -3 -3", "--no-grid");
    let is_blank = |frame: usize| film.frames[frame].1.iter().all(|&colour| colour == film.frames[frame].1[0]);
    assert_eq!([0, 1, 2].map(is_blank), [false, false, true]);
}

#[test]
fn a_command_that_is_not_carried_out_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("a.rle", &format!("{GLIDER}#C [[ KILLGLIDERS STARTFROM 8 ]]\n"));
    let message = folder.messages("run a.rle", 1);
    assert!(message.contains("KILLGLIDERS") && message.contains("--no-script") && message.lines().count() == 1);
    assert_eq!(folder.json("run a.rle --no-script")["generation"], 0);
}

#[test]
fn startfrom_is_the_default_generation_except_when_converting() {
    let folder = Folder::new();
    folder.write("a.rle", &format!("{GLIDER}#C [[ STARTFROM 8 ]]\n"));
    let generation = |arguments| folder.json(arguments)["generation"].as_u64().unwrap();
    let runs = ["run a.rle", "run a.rle -o b.rle", "run a.rle -g 3 -o b.rle", "run b.rle"];
    assert_eq!(runs.map(generation), [8, 0, 3, 8]);
}
