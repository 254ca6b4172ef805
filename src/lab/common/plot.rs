//! Learning curves and standings as SVG pictures.
//!
//! Both draw logarithms on a plain axis: the library's logarithmic one has no labels within a
//! decade.

use crate::lab::common::stats::Estimate;
use crate::lab::common::text::{figure, printable};
use anyhow::Result;
use plotters::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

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
        let mut end: f64 = 1.0;
        let mut low = f64::INFINITY;
        let mut high: f64 = -6.0;
        for (seconds, logarithm) in self.0.values().flatten().map(place) {
            end = end.max(seconds);
            low = low.min(logarithm);
            high = high.max(logarithm);
        }
        low = low.min(high);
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
            let mut thickness = 2;
            if name.ends_with(BASELINE) {
                thickness = 1;
                if let Some(&(_, level)) = points.first() {
                    points.push((end, level));
                }
            }
            let style = Palette99::pick(index).stroke_width(thickness);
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

/// A point's coordinates. The clamps keep a hand-edited checkpoint from asking for endless axes.
fn place(&(seconds, value): &(f64, f64)) -> (f64, f64) {
    (seconds.clamp(0.0, 1e9), value.clamp(1e-6, 1e150).log10())
}

fn label(logarithm: &f64) -> String {
    figure(10_f64.powf(*logarithm))
}

/// A row for each version, in their order, with its interval. An open end runs to the edge.
pub fn standings_svg(names: &[String], ratios: &[Estimate]) -> Result<String> {
    let Range { start: left, end: right } = axis_for(ratios);
    let count = names.len() as i32;
    let height = 90 + 30 * (count as u32 + 1);
    let mut svg = SIGNATURE.to_owned();
    let root = SVGBackend::with_string(&mut svg, (800, height)).into_drawing_area();
    root.fill(&WHITE)?;
    let mut builder = ChartBuilder::on(&root);
    builder.margin(20).x_label_area_size(40).y_label_area_size(160);
    let mut chart = builder.build_cartesian_2d(left..right, -1..count)?;
    let caption = format!("lasts this many times as long as {}, with 95% intervals", names[0]);
    let name_of_row = |row: &i32| match names.get((count - 1 - row) as usize) {
        Some(name) => printable(name),
        None => String::new(),
    };
    chart
        .configure_mesh()
        .x_desc(printable(&caption))
        .x_label_formatter(&label)
        .y_labels(names.len() + 2)
        .y_label_formatter(&name_of_row)
        .draw()?;
    let x_of = |ratio: f64| ratio.log10().max(left);
    for (row, ratio) in (0..count).rev().zip(ratios) {
        let bar = [(x_of(ratio.low), row), (ratio.high.map_or(right, x_of), row)];
        chart.draw_series(LineSeries::new(bar, BLUE.stroke_width(2)))?;
        if let Some(value) = ratio.value {
            chart.draw_series([Circle::new((x_of(value), row), 4, BLUE.filled())])?;
        }
    }
    drop((chart, root));
    Ok(svg)
}

/// The range of logarithms that holds a tie, and every finite end of some ratios.
fn axis_for(ratios: &[Estimate]) -> Range<f64> {
    let mut low: f64 = 0.0;
    let mut high: f64 = 0.0;
    for ratio in ratios {
        for end in [Some(ratio.low), ratio.value, ratio.high].into_iter().flatten() {
            if end.log10().is_finite() {
                low = low.min(end.log10());
                high = high.max(end.log10());
            }
        }
    }
    low - PADDING..high + PADDING
}
