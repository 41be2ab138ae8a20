//! The functions of `golly()`.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::sample::select;

use super::{Home, printed, run};
use crate::pattern::{Cells, Pattern};
use crate::testing::check;
use crate::{EngineKind, Options, Rule, Universe};

#[test]
fn any_mixture_of_setting_getting_and_running_agrees_with_the_reference() {
    let calls = vec((0..100, -36..-24i64, -6..6i64, 0..4u8), 0..2000);
    check(9, (select(["B3/S23", "345/2/4", "B36/S23:T90,90"].as_slice()), calls), |(name, calls)| {
        let rule: Rule = name.parse().unwrap();
        let mut script = format!("g.setrule('{name}')\n");
        let mut expected = BTreeMap::new();
        for (dice, x, y, state) in calls {
            let state = state % rule.states() as u8;
            script += &match dice {
                0..3 => {
                    let start = Pattern::new(Cells::from_states(expected).unwrap(), rule);
                    let options = Options { engine: EngineKind::Reference, ..Options::default() };
                    let mut universe = Universe::with_options(start, options).unwrap();
                    universe.advance(2u8).unwrap();
                    expected = universe.pattern().cells().collect();
                    "g.run(1) g.step()\n".into()
                }
                3..8 => format!("assert(g.getpop() == '{}')\n", expected.values().filter(|&&state| state > 0).count()),
                8..40 => format!("assert(g.getcell({x}, {y}) == {})\n", expected.get(&(x, y)).unwrap_or(&0)),
                _ => {
                    expected.insert((x, y), state);
                    format!("g.setcell({x}, {y}, {state})\n")
                }
            };
        }
        let outcome = run(&script);
        assert_eq!(outcome.ending, super::Ending::Finished);
        assert_eq!(outcome.pattern.cells, Cells::from_states(expected).unwrap());
    });
}

#[test]
fn cell_arrays_have_gollys_forms() {
    assert_eq!(printed("list(g.parse('bo$\\n2o!', 10, 20, 0, -1, 1, 0))"), "10,21,9,20,9,21");
    assert_eq!(printed("list(g.parse('\\n.*\\n*.\\n'))"), "1,0,0,1");
    assert_eq!(printed("list(g.parse('.ApB!'))"), "1,0,1,2,0,26,0");
    assert_eq!(printed("list(g.parse('.o!'))"), "1,0,1");
    assert_eq!(printed("list(g.join({1, 2}, {0})) print(#g.join({}, {0}))"), "1,2,1 0");
    assert_eq!(printed("list(g.evolve({0, 0, 1, 0, 2, 0}, 1))"), "1,-1,1,0,1,1");
    assert_eq!(printed("g.putcells({40, 1, 0, 1, 70, 0}) list(g.getcells(g.getrect()))"), "70,0,0,1,40,1");
}

#[test]
fn cells_are_put_and_pasted_in_every_mode() {
    for (mode, put, pasted) in [
        ("or", "0,1,2", "0,1,2"),
        ("xor", "0,2", "0,2"),
        ("and", "0,1", "1"),
        ("copy", "0,1,2", "1,2"),
        ("not", "0", "0"),
    ] {
        let columns = "for x = 0, 2 do if g.getcell(x, 0) > 0 then xs[#xs + 1] = x end end list(xs)";
        let start = "local xs = {} g.putcells({0, 0, 1, 0})";
        assert_eq!(printed(&format!("{start} g.putcells({{0, 0, 1, 0}}, 1, 0, 1, 0, 0, 1, '{mode}') {columns}")), put);
        assert_eq!(
            printed(&format!("{start} g.setclipstr('x = 3, y = 1\\nb2o!') g.paste(0, 0, '{mode}') {columns}")),
            pasted
        );
    }
}

#[test]
fn a_copy_keeps_the_borders_of_the_selection() {
    let script = "g.setcell(5, 5, 1) g.select({3, 4, 6, 3}) g.cut()
        local width, height, cells = g.getclip()
        print(g.empty(), width, height) list(cells)";
    assert_eq!(printed(script), "true 6 3 2,1");
}

#[test]
fn the_selection_is_turned_flipped_and_advanced() {
    let start = "g.putcells({0, 0, 1, 0, 2, 0}) g.select({0, 0, 4, 1})";
    let end = "list(g.getrect()) list(g.getselrect())";
    assert_eq!(printed(&format!("{start} g.rotate(0) {end}")), "1,-1,1,3 1,-1,1,4");
    assert_eq!(printed(&format!("{start} g.rotate(1) {end}")), "1,0,1,3 1,-1,1,4");
    assert_eq!(printed(&format!("{start} g.flip(0) g.shrink() {end}")), "1,0,3,1 1,0,3,1");
    assert_eq!(printed(&format!("{start} g.advance(0, 1) list(g.getrect()) print(g.getgen())")), "1,0,1,1 0");
    assert_eq!(printed(&format!("{start} g.randfill(100) print(g.getpop()) g.clear(0) print(g.getpop())")), "4 0");
}

#[test]
fn steps_generations_and_reset() {
    let script = "g.putcells(g.parse('bo$2bo$3o!')) g.setbase(8) g.setstep(4) g.step() print(g.getgen(','))
        g.setgen('+1,000') print(g.getgen()) g.setrule('HighLife') g.reset()
        print(g.getgen(), g.getrule()) list(g.getrect())";
    assert_eq!(printed(script), "4,096 5096 0 B3/S23 0,0,3,3");
    let script = "g.putcells(g.parse('3o!')) g.setgen('100') g.select({0, 0, 2, 2}) g.run(4)
        g.select({}) g.setstep(2) g.reset() print(g.getgen(), g.getstep()) list(g.getselrect())";
    assert_eq!(printed(script), "100 0 0,0,2,2");
}

#[test]
fn the_algorithm_and_the_base_of_the_step_follow_each_other_as_in_golly() {
    let start = "local function show() print(g.getalgo(), g.getbase(), g.getstep(), g.getrule()) end
        g.putcells(g.parse('bo$2bo$3o!')) g.setstep(2)";
    for (script, expected) in [
        ("g.setalgo('QuickLife')", "QuickLife 10 2 B3/S23"),
        ("g.setalgo('HashLife') g.setstep(3) g.step() print(g.getgen())", "512 HashLife 8 3 B3/S23"),
        ("g.setalgo('HashLife') g.setbase(2) g.setrule('HighLife') g.new('')", "HashLife 8 0 B36/S23"),
        ("g.setalgo('HashLife') g.setrule('B03/S23')", "QuickLife 10 0 B03/S23"),
        ("g.setalgo('HashLife') g.addlayer()", "HashLife 8 0 B3/S23"),
        ("g.setrule('LifeHistory')", "Super 8 0 LifeHistory"),
        ("g.setrule('B36/S23Investigator:T9,9')", "Super 8 0 B36/S23Investigator:T9,9"),
        ("g.setrule('R2,C0,S2-3,B3')", "Larger than Life 10 0 R2,C0,S2-3,B3"),
        ("g.setrule('WireWorld')", "RuleLoader 8 0 WireWorld"),
        ("g.setrule('LifeHistory:T9,9') g.setalgo('QuickLife')", "QuickLife 10 0 B3/S23:T9,9"),
        ("g.setalgo('Generations')", "Generations 8 0 12/34/3"),
        ("g.save('a.mc', 'mc') g.open('a.mc')", "HashLife 8 0 B3/S23"),
        ("g.step() g.setalgo('HashLife') g.reset()", "QuickLife 10 2 B3/S23"),
        ("g.clone() g.setalgo('HashLife') g.setlayer(0)", "HashLife 8 0 B3/S23"),
    ] {
        assert_eq!(printed(&format!("{start} {script} show()")), expected, "{script}");
    }
    printed(
        "for index = 0, g.numalgos() - 1 do g.setalgo(g.getalgo(index)) assert(g.getalgo() == g.getalgo(index)) end",
    );
}

#[test]
fn grids_have_gollys_names() {
    let script = "for _, rule in ipairs {'Life', 'B2/S34H', 'B1/S1V', 'B1/S1VSuper', 'R2,C0,S2,B2,NN', 'B4/S345L'} do
        g.setrule(rule) print(g.getgridtype()) end";
    assert_eq!(printed(script), "Square Hexagonal von Neumann von Neumann von Neumann Triangular");
}

#[test]
fn files_are_written_in_the_format_that_is_asked_for() {
    let home = Home::new();
    home.printed(
        "g.setcell(5, 7, 1) g.setgen('12') g.store({5, 7}, 'stored.rle') g.save('packed.rle', 'rle.gz')
        g.setoption('savexrle', 0) g.save('plain.rle', 'rle') g.save('both.rle', 'rle.gz') g.load('both.rle')",
    );
    assert_eq!(home.printed("g.save('a.rle', 'rle') print(g.getname(), g.getpath():sub(-5))"), "a.rle a.rle");
    assert!(home.text("own/stored.rle").starts_with("#CXRLE Pos=5,7 Gen=12"));
    assert!(home.text("own/plain.rle").starts_with("x = 1"));
    for name in ["own/packed.rle", "own/both.rle"] {
        assert!(std::fs::read(home.path(name)).unwrap().starts_with(&[0x1f, 0x8b]));
    }
}

#[test]
fn folders_views_and_names_are_set_to_some_effect() {
    let home = Home::new();
    home.write("own/more/Three.rule", "@RULE Three\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n");
    home.write("own/more/inner.lua", "print(io.open('Three.rule'):read())");
    let script = "g.open('more/inner.lua') g.setdir('rules', 'more') g.setrule('Three') print(g.numstates())";
    assert_eq!(home.printed(script), "@RULE Three 3");
    let script = "g.setview(64, 32) g.putcells({0, 0, 15, 0}) g.fit() print(g.getmag(), g.getview())
        g.run(1) g.setmag(0) g.reset() print(g.getmag())
        g.addlayer() g.setpos('9', '9') g.setoption('syncviews', 5) g.setlayer(0) print(g.getpos())
        g.setname('kept') g.setname('') g.new('') print(g.getname(), g.getoption('syncviews'), g.sound())";
    assert_eq!(printed(script), "2 64 32 2 9 9 kept 1 0");
}

#[test]
fn a_rule_that_the_script_writes_can_be_set_and_states_keep_their_numbers() {
    let script = "local file = io.open(g.getdir('rules') .. 'Lower.rule', 'w')
        file:write('@RULE Lower\\n@TABLE\\nn_states:3\\nneighborhood:vonNeumann\\nsymmetries:none\\n2,0,0,0,0,1\\n')
        file:close()
        g.setrule('LifeHistory') g.setcell(0, 0, 4) g.setrule('Lower') print(g.getcell(0, 0), g.getalgo())
        g.run(1) print(g.getcell(0, 0))";
    assert_eq!(printed(script), "2 RuleLoader 1");
}

#[test]
fn layers_are_added_cloned_moved_and_deleted() {
    let script = "g.setname('first') g.setcell(0, 0, 1)
        print(g.duplicate(), g.clone()) g.setcell(1, 0, 1) g.addlayer() g.setname('empty')
        g.movelayer(3, 0) g.setlayer(1) g.dellayer()
        for layer = 0, g.numlayers() - 1 do g.setlayer(layer) print(g.getname(), g.getpop()) end";
    assert_eq!(printed(script), "1 2 empty 0 first 2 first 2");
}

#[test]
fn the_view_the_options_and_the_colours_are_read_back() {
    let script = "g.setpos('-1,234', '5') g.setmag(-2) print(g.getmag(), g.getpos(','))
        g.putcells({9000, 0, 9100, 9}) print(g.visrect(g.getrect())) g.fit() print(g.visrect(g.getrect()), g.getmag())
        print(g.setoption('showgrid', 0), g.getoption('showgrid'), g.setcursor('Move'), g.getcursor())
        g.setrule('/2/4') g.setcolors({0, 0, 0, 200, 100, 0}) list(g.getcolors(2))";
    assert_eq!(printed(script), "-2 -1,234 5 false true 3 1 0 Draw Move 2,100,50,0");
}

/// The numbers are those that Golly 3.3 gives.
#[test]
fn the_hash_is_gollys() {
    assert_eq!(printed("g.putcells(g.parse('bo$2bo$3o!'), 5, 5) print(g.hash(g.getrect()))"), "-1009722861");
    assert_eq!(printed("g.setrule('/2/4') g.putcells(g.parse('ABC$.B!')) print(g.hash(g.getrect()))"), "-86030941");
}

#[test]
fn problems_are_solved() {
    let script = "local ship = g.solve{size = {4, 4}, period = 4, moves = {1, 1}, goal = 'fewest'}.results[1]
        g.putcells(g.solve{parent = ship.cells, generations = 2}.results[1].cells) g.run(2)
        print(ship.name, g.apgcode(), g.solve{template = 'OOO'}.outcome, (pcall(g.solve, {sise = {4, 4}})))";
    assert_eq!(printed(script), "glider xq4_153 none false");
    let script = "print(g.solve{template = '!Rule: B3/S0\\nO'}.outcome, g.solve{template = 'O\\n\\n.', generations = 1}.outcome)";
    assert_eq!(printed(script), "found found");
}

#[test]
fn patterns_are_identified_counted_and_searched() {
    let script = "local glider = g.object('glider') g.putcells(glider) g.putcells(glider, 20, 0, -1, 0, 0, 1)
        local found = g.identify(glider) print(found.kind, found.period, g.apgcode(glider))
        local kind = g.census()[1] print(kind.name, kind.count) list(g.find(glider)[1])
        print(g.replace(glider, {}), g.empty())";
    assert_eq!(printed(script), "spaceship 4 xq4_153 glider 2 0,0,3,3 2 true");
}
