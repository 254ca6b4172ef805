//! Learning curves and standings as SVG pictures.
//!
//! Both draw logarithms on a plain axis: the library's logarithmic one has no labels within a decade.

use crate::lab::common::stats::Estimate;
use crate::lab::common::text::{figure, printable};
use anyhow::Result;
use plotters::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Opens every plot of ours. The data can always draw it again, so it may be replaced.
pub const SIGNATURE: &str = "<!-- drawn by blockout -->\n";
/// A curve with this after its name is one point, which is drawn as a level line.
const BASELINE: &str = " at the start";
/// The room beyond the last points, in powers of ten.
const PADDING: f64 = 0.1;

/// For each name, its value at each moment (in seconds) that it was measured.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Curves(BTreeMap<String, Vec<(f64, f64)>>);

impl Curves {
    pub fn add(&mut self, name: &str, seconds: f64, value: f64) {
        self.0.entry(name.into()).or_default().push((seconds, value));
    }

    pub fn set_baseline(&mut self, name: &str, value: f64) {
        self.0.entry(format!("{name}{BASELINE}")).or_insert(vec![(0.0, value)]);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_svg(&self, measure: &str) -> Result<String> {
        let points: Vec<(f64, f64)> = self.0.values().flatten().map(place).collect();
        let end = points.iter().map(|point| point.0).fold(1.0, f64::max);
        let high = points.iter().map(|point| point.1).fold(-6.0, f64::max);
        let low = points.iter().map(|point| point.1).fold(high, f64::min);
        let mut svg = SIGNATURE.to_owned();
        let root = SVGBackend::with_string(&mut svg, (800, 450)).into_drawing_area();
        root.fill(&WHITE)?;
        let mut builder = ChartBuilder::on(&root);
        builder.margin(20).x_label_area_size(40).y_label_area_size(90);
        let mut chart = builder.build_cartesian_2d(0.0..end, low - PADDING..high + PADDING)?;
        chart
            .configure_mesh()
            .x_desc("seconds")
            .y_desc(measure)
            .y_label_formatter(&label)
            .draw()?;
        for (index, (name, points)) in self.0.iter().enumerate() {
            let mut points: Vec<_> = points.iter().map(place).collect();
            let is_baseline = name.ends_with(BASELINE);
            if let Some(&(_, value)) = points.first().filter(|_| is_baseline) {
                points.push((end, value));
            }
            let style = Palette99::pick(index).stroke_width(if is_baseline { 1 } else { 2 });
            let line = chart.draw_series(LineSeries::new(points, style))?;
            line.label(printable(name))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE)
            .draw()?;
        drop((chart, root));
        Ok(svg)
    }
}

/// The clamps keep a hand-edited checkpoint from asking for endless axes.
fn place(&(seconds, value): &(f64, f64)) -> (f64, f64) {
    (seconds.clamp(0.0, 1e9), value.clamp(1e-6, 1e150).log10())
}

fn label(logarithm: &f64) -> String {
    figure(10_f64.powf(*logarithm))
}

/// A row for each version, in their order, with its interval. An open end runs to the edge.
pub fn standings_svg(names: &[String], ratios: &[Estimate]) -> Result<String> {
    let ends = ratios.iter().flat_map(|it| [Some(it.low), it.value, it.high]).flatten();
    let ends = ends.map(f64::log10).filter(|it| it.is_finite());
    let low = ends.clone().fold(0.0, f64::min) - PADDING;
    let high = ends.fold(0.0, f64::max) + PADDING;
    let count = names.len() as i32;
    let mut svg = SIGNATURE.to_owned();
    let root =
        SVGBackend::with_string(&mut svg, (800, 90 + 30 * (count as u32 + 1))).into_drawing_area();
    root.fill(&WHITE)?;
    let mut builder = ChartBuilder::on(&root);
    builder.margin(20).x_label_area_size(40).y_label_area_size(160);
    let mut chart = builder.build_cartesian_2d(low..high, -1..count)?;
    chart
        .configure_mesh()
        .x_desc(printable(&format!(
            "lasts this many times as long as {}, with 95% intervals",
            names[0]
        )))
        .x_label_formatter(&label)
        .y_labels(names.len() + 2)
        .y_label_formatter(&|row| {
            names.get((count - 1 - row) as usize).map_or(String::new(), |it| printable(it))
        })
        .draw()?;
    for (row, ratio) in (0..count).rev().zip(ratios) {
        let bar = [
            (ratio.low.log10().max(low), row),
            (ratio.high.map_or(high, |it| it.log10().max(low)), row),
        ];
        chart.draw_series(LineSeries::new(bar, BLUE.stroke_width(2)))?;
        chart.draw_series(
            ratio.value.map(|value| Circle::new((value.log10().max(low), row), 4, BLUE.filled())),
        )?;
    }
    drop((chart, root));
    Ok(svg)
}
