//! Puts the cells of an RLE file where its rule wants the file's corner: on a block, or a triangle that points down.

use crate::pattern::Cells;
use crate::rule::{Lattice, Rule};
use crate::support::error::{Error, Result};
use crate::support::geometry::{Position, Rect};

/// The cells and the corner after a move of at most one cell along each axis.
///
/// The move is right and down, as in LifeViewer, unless that would leave the grid.
pub(super) fn aligned(cells: Cells, corner: Position, rule: &Rule, odd_generation: bool) -> Result<(Cells, Position)> {
    let grid = rule.topology.extent();
    let Some(bounds) = cells.bounds() else { return Ok((cells, corner)) };
    if !rule.aligns_corner() {
        return Ok((cells, corner));
    }
    let before = rule.corner_before(corner, odd_generation);
    let dx = (corner.0 - before.0) * if bounds.right < grid.right { 1 } else { -1 };
    let dy = (corner.1 - before.1) * if bounds.bottom < grid.bottom { 1 } else { -1 };
    let spills = !grid.encloses(bounds.moved(dx.into(), dy.into())?);
    if spills && dx != 0 && dy != 0 && rule.lattice() == Lattice::Triangular {
        // The corner points down as it is.
        return Ok((cells, corner));
    }
    let mut moved = cells.moved(dx.into(), dy.into())?;
    if spills && rule.topology.joins_edges() && grid.encloses(bounds) {
        // Cells that fill the torus push their first column or row round to the far side.
        let column = moved.outside(Rect { top: grid.top - 1, ..grid });
        moved = moved.without(&column).overlaid(&column.moved(rule.topology.width.into(), 0)?);
        let row = moved.outside(grid);
        moved = moved.without(&row).overlaid(&row.moved(0, rule.topology.height.into())?);
    } else if spills && grid.encloses(bounds) {
        let cause = "its corner has to move by one cell, onto a block or a triangle that points down";
        return Err(Error::invalid(format!("the pattern does not fit `{}`, because {cause}", rule.topology)));
    }
    Ok((moved, (corner.0 + dx, corner.1 + dy)))
}

#[cfg(test)]
mod tests {
    use crate::testing::{listed, pattern};
    use crate::{Pattern, Universe};

    fn after(start: &Pattern, generations: u8) -> Pattern {
        let mut universe = Universe::new(start.clone()).unwrap();
        universe.advance(generations).unwrap();
        universe.pattern()
    }

    /// The expected cells are LifeViewer's, measured from the corner of the file.
    #[test]
    fn a_file_starts_afresh_whatever_its_position_and_generation() {
        for (rule, start, corner, end) in [
            ("BBM", "o!", (4, 4), "o!"),
            ("Critters", "b2o$2o$bo!", (0, 0), "3o$o$bo!"),
            ("MargSingRot", "b2o2$b2o!", (2, 0), "o$obo$o!"),
            ("B1/S12LE", "bo!", (-3, -2), "2bo3bo$3bobo$obo3bobo$3bobo$2bo3bo!"),
            ("B2o/S2m34H", "b2o$2o$bo!", (0, -1), "o$o$bo!"),
            ("B3/S23|B36/S125", "b2o$2o$bo!", (-1, -1), "2bo$bobo$obobo$bobo$2bo!"),
        ] {
            for extension in ["Pos=0,0 Gen=0", "Pos=-3,8 Gen=0", "Pos=4,5 Gen=7"] {
                let opened = pattern(&format!("#CXRLE {extension}\nx = 0, y = 0, rule = {rule}\n{start}"));
                let (placed, written) = (opened.bounds().unwrap(), pattern(start).bounds().unwrap());
                let (dx, dy) = (placed.left - written.left + corner.0, placed.top - written.top + corner.1);
                let expected = pattern(end).cells.moved(dx.into(), dy.into()).unwrap();
                assert_eq!(after(&opened, 4).cells, expected, "{rule}, {extension}");
            }
        }
    }

    #[test]
    fn saving_at_any_generation_changes_nothing() {
        for rule in ["BBM", "Critters", "B4/S345L", "R1,C0,S3-5,B4,NL", "Life|2x2", "BBM|MargSingRot", "R2,C0,S3,B0-2"]
        {
            for grid in ["", ":T10,8", ":P12,10"] {
                let mut present = pattern(&format!("x = 6, y = 4, rule = {rule}{grid}\nb2ob2o$3o2bo$bob3o$2obo!"));
                for _ in 0..9 {
                    present = after(&present, 1);
                    assert_eq!(pattern(&present.to_rle().unwrap()), present, "{rule}{grid}");
                }
            }
        }
    }

    #[test]
    fn cells_that_fill_a_grid_stay_in_it() {
        let blocks = pattern("x = 6, y = 6, rule = BBM:T6,6\no5$5bo!");
        assert_eq!(blocks.cells, crate::pattern::Cells::from_positions([(2, 2), (1, 1)]).unwrap());
        let triangles = pattern("x = 6, y = 6, rule = B4/S345L:P6,6\no5$5bo!");
        assert_eq!(listed(&triangles.cells), [((-3, -3), 1), ((2, 2), 1)]);
    }
}
