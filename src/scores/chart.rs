//! The standings as a picture.

use crate::stats::Estimate;
use crate::text::figure;
use anyhow::Result;
use plotters::prelude::*;

/// A row for each version, in their order, with its interval. An open end runs to the edge.
pub fn standings_svg(names: &[String], ratios: &[Estimate]) -> Result<String> {
    let ends = ratios
        .iter()
        .flat_map(|it| [Some(it.low), it.value, it.high])
        .flatten()
        .filter(|&it| it > 0.0);
    let low = ends.clone().fold(1.0, f64::min) / 1.3;
    let high = ends.fold(1.0, f64::max) * 1.3;
    let count = names.len() as i32;
    let mut svg = String::new();
    let root =
        SVGBackend::with_string(&mut svg, (800, 90 + 30 * (count as u32 + 1))).into_drawing_area();
    root.fill(&WHITE)?;
    let mut builder = ChartBuilder::on(&root);
    builder.margin(20).x_label_area_size(40).y_label_area_size(160);
    let mut chart = builder.build_cartesian_2d((low..high).log_scale(), -1..count)?;
    let name = |row: &i32| names.get((count - 1 - row) as usize).cloned().unwrap_or_default();
    let title = format!("blocks per loss, over {}'s, with 95% intervals", names[0]);
    chart
        .configure_mesh()
        .x_desc(title)
        .x_label_formatter(&|it| figure(*it))
        .y_labels(names.len() + 2)
        .y_label_formatter(&name)
        .draw()?;
    for (row, ratio) in (0..count).rev().zip(ratios) {
        let bar = [(ratio.low.max(low), row), (ratio.high.unwrap_or(high), row)];
        chart.draw_series(LineSeries::new(bar, BLUE.stroke_width(2)))?;
        chart.draw_series(
            ratio.value.map(|value| Circle::new((value.max(low), row), 4, BLUE.filled())),
        )?;
    }
    drop((chart, root));
    Ok(svg)
}
