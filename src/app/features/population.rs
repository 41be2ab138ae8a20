//! The chart of population over time.

use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, Points, VLine};
use num_traits::ToPrimitive;

use crate::app::shell::prelude::*;

const PRESENTED: &str = "presented_chart";

actions! { now;
    PRESENTED_CHART View 0 "Chart in a presentation" [] is now.shows(PRESENTED), => PanelCommand::Toggle(PRESENTED);
    EXPORT_CHART File 25 "Export population as CSV…" [] => ExportChart;
}

pub fn plugin(app: &mut App) {
    app.add_actions(ACTIONS).add_command(export).add_section(
        "population",
        80,
        "Population",
        "chart graph csv",
        section,
    );
    app.add_part(Zone::Presentation, 20, present);
}

fn section(InMut(ui): InMut<Ui>, world: &mut World) {
    show_part(world, ui, chart);
    show_part(world, ui, |InMut(ui): InMut<Ui>, mut controls: Controls| {
        _ = controls.button(ui, &EXPORT_CHART, "Export CSV…")
    });
}

fn present(InMut(ui): InMut<Ui>, world: &mut World) {
    if !world.resource::<Panels>().is_open(PRESENTED) {
        return;
    }
    let canvas = ui.available_rect_before_wrap().shrink(16.0);
    let area = egui::Area::new(PRESENTED.into()).pivot(Align2::RIGHT_TOP).fixed_pos(canvas.right_top()).fade_in(false);
    area.show(ui.ctx(), |ui| {
        card(ui).show(ui, |ui| {
            ui.set_width((canvas.width() / 4.0).max(160.0));
            ui.heading(format!("Population {}", abbreviated(world.resource::<Grid>().front.pattern.population(), 12)));
            show_part(world, ui, chart);
        });
    });
}

struct ExportChart;

impl Command for ExportChart {}

fn export(_: In<ExportChart>, document: Addressed<&Document>, mut sender: Sender) -> Result<()> {
    let mut contents = Vec::new();
    document.chart.write_csv(&mut contents)?;
    sender.send(ChooseFile::to_export_bytes("csv", contents));
    Ok(())
}

/// Two to four round values along an axis. The usual powers of ten would often leave so small a chart with one.
fn even_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let least = ((high - low) / 4.0).max(1.0);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|factor| factor * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let first = (low / step_size).ceil();
    let highest = high - 0.04 * (high - low);
    let marks = (0..5).map(|index| GridMark { value: (first + f64::from(index)) * step_size, step_size });
    marks.filter(|mark| mark.value <= highest).collect()
}

fn chart(InMut(ui): InMut<Ui>, document: Shown<&Document>, grid: Res<Grid>, look: Res<Look>) {
    const MOST_POINTS: usize = 400;
    let samples = &document.chart.samples;
    let colours = look.colours;
    let real = |generation: &num_bigint::BigUint| generation.to_f64().unwrap_or(f64::MAX);
    let shown = samples.iter().step_by(samples.len() / MOST_POINTS + 1).chain(samples.last());
    let points: Vec<_> = shown.map(|(generation, population)| [real(generation), *population as f64]).collect();
    let now = real(&grid.front.pattern.generation);
    let end = points.last().map_or(0.0, |last| last[0]);
    let tick = |mark: GridMark, _: &_| {
        if mark.value < 0.0 || mark.value.fract() != 0.0 {
            String::new()
        } else {
            abbreviated(format!("{:.0}", mark.value), 6)
        }
    };
    let plot = Plot::new("population")
        .height(0.42 * ui.available_width())
        .include_y(0.0)
        .include_y(1.0)
        .include_x(points.first().map_or(0.0, |first| first[0]) + 10.0);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let axes = [AxisHints::new_x().label_spacing(34.0..=36.0), AxisHints::new_y().label_spacing(16.0..=18.0)];
    let [across, up] = axes.map(|axis| vec![axis.formatter(tick)]);
    plot.custom_x_axes(across)
        .custom_y_axes(up)
        .x_grid_spacer(even_marks)
        .y_grid_spacer(even_marks)
        .show_grid(false)
        .show(ui, |plot| {
            plot.points(Points::new("Population", points[points.len() - 1]).color(colour(colours.alive)).radius(2.0));
            plot.line(Line::new("Population", points).color(colour(colours.alive)).width(1.5));
            if now < end {
                plot.vline(VLine::new("Now", now).color(colour(colours.accent)));
            }
        });
}

#[cfg(test)]
mod tests {
    use crate::app::harness::*;

    #[test]
    fn the_generations_that_were_on_show_are_exported() {
        let mut app = Harness::with("3o$o!");
        app.press("Space");
        app.press("Space");
        app.choose("File", "Export population as CSV…");
        app.enter_path("chart");
        assert_eq!(app.home.read("chart.csv"), "generation,population\n0,4\n1,4\n2,6\n");
    }
}
