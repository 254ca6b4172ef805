//! The learning curve as a picture.

use crate::text::figure;
use anyhow::Result;
use plotters::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A curve with this after its name is one point, which is drawn as a level line.
const BASELINE: &str = " at the start";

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
        // The clamps keep a hand-edited checkpoint from asking for endless axes.
        let clamp =
            |&(seconds, value): &(f64, f64)| (seconds.clamp(0.0, 1e9), value.clamp(1e-6, 1e60));
        let points = || self.0.values().flatten().map(clamp);
        let end = points().map(|point| point.0).fold(1.0, f64::max);
        let high = points().map(|point| point.1).fold(1e-6, f64::max);
        let low = points().map(|point| point.1).fold(high, f64::min);
        let mut svg = String::new();
        let root = SVGBackend::with_string(&mut svg, (800, 450)).into_drawing_area();
        root.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&root)
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(80)
            .build_cartesian_2d(0.0..end, (low / 1.5..high * 1.5).log_scale())?;
        let label = |value: &f64| figure(*value);
        chart
            .configure_mesh()
            .x_desc("seconds")
            .y_desc(measure)
            .y_label_formatter(&label)
            .draw()?;
        for (index, (case, points)) in self.0.iter().enumerate() {
            let mut points: Vec<_> = points.iter().map(clamp).collect();
            let is_baseline = case.ends_with(BASELINE);
            if let Some(&(_, value)) = points.first().filter(|_| is_baseline) {
                points.push((end, value));
            }
            let style = Palette99::pick(index).stroke_width(if is_baseline { 1 } else { 2 });
            let line = chart.draw_series(LineSeries::new(points, style))?;
            line.label(case).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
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
