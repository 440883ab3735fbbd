//! SVG line charts with a confidence band.

use std::error::Error;

use plotters::prelude::*;

use crate::content::document::parse_number;
use crate::encounter::Estimate;

const LINE: RGBColor = RGBColor(0xf0, 0xc5, 0x68);
const TEXT: RGBColor = RGBColor(0xab, 0xa0, 0xae);
const GRID: RGBColor = RGBColor(0x3a, 0x31, 0x45);
const GOAL: RGBColor = RGBColor(0x84, 0xd0, 0x78);

/// A line chart of one metric over the values of a sweep.
pub struct Chart {
    pub title: String,
    pub x_label: String,
    /// Each sweep value as written, with the metric's estimate.
    pub points: Vec<(String, Estimate)>,
    /// The maximum of the y-axis, or `None` to fit the data.
    pub y_max: Option<f64>,
    /// The goal range, drawn as a band.
    pub goal: Option<[f64; 2]>,
}

impl Chart {
    pub(super) fn render_svg(&self) -> String {
        let mut svg = String::new();
        // Drawing to a string should not fail, and the table has the same values.
        let result = self.draw_chart(&mut svg);
        result.map(|()| svg).unwrap_or_default()
    }

    /// Returns the sweep values if they are increasing numbers. Other values are spaced indices.
    fn parse_x_values(&self) -> Option<Vec<f64>> {
        let number = |(value, _): &(String, _)| parse_number(value).filter(|x| x.abs() < 1e15);
        let numbers: Vec<f64> = self.points.iter().map(number).collect::<Option<_>>()?;
        let is_increasing = numbers.is_sorted_by(|a, b| b - a > 1e-6 * a.abs().max(1.0));
        (numbers.len() > 1 && is_increasing).then_some(numbers)
    }

    fn draw_chart(&self, svg: &mut String) -> Result<(), Box<dyn Error>> {
        let numbers = self.parse_x_values();
        let indices = || (0..self.points.len()).map(|at| at as f64).collect();
        let xs = numbers.clone().unwrap_or_else(indices);
        let (first, last) = (xs[0], xs[xs.len() - 1]);
        let pad = if last > first {
            (last - first) * 0.04
        } else {
            0.5
        };
        let highest = self.points.iter().map(|(_, y)| y.high).fold(1.0, f64::max);
        let y_max = self.y_max.unwrap_or(highest * 1.1);
        let label = |x: &f64| match &numbers {
            Some(_) => ((x * 1e6).round() / 1e6).to_string(),
            None if x.fract() == 0.0 => {
                (self.points.get(*x as usize)).map_or_else(String::new, |(value, _)| value.clone())
            }
            None => String::new(),
        };

        let area = SVGBackend::with_string(svg, (480, 320)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, ("sans-serif", 19, &LINE))
            .margin(10)
            .x_label_area_size(44)
            .y_label_area_size(40)
            .build_cartesian_2d(first - pad..last + pad, 0.0..y_max)?;
        chart
            .configure_mesh()
            .x_desc(&self.x_label)
            .x_label_formatter(&label)
            .y_label_formatter(&|y| ((y * 100.0).round() / 100.0).to_string())
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(("sans-serif", 16, &TEXT))
            .draw()?;
        if let Some([min, max]) = self.goal {
            let corners = [(first - pad, min.min(y_max)), (last + pad, max.min(y_max))];
            chart.draw_series([Rectangle::new(corners, GOAL.mix(0.14).filled())])?;
        }
        let line = |get_y: fn(&Estimate) -> f64| {
            let ys = self.points.iter().map(move |(_, y)| get_y(y));
            xs.iter().copied().zip(ys.map(move |y| y.clamp(0.0, y_max)))
        };
        let band: Vec<_> = line(|y| y.high).chain(line(|y| y.low).rev()).collect();
        chart.draw_series([Polygon::new(band, LINE.mix(0.25))])?;
        chart.draw_series(LineSeries::new(line(|y| y.value), LINE.stroke_width(2)))?;
        chart.draw_series(line(|y| y.value).map(|at| Circle::new(at, 3, LINE.filled())))?;
        Ok(area.present()?)
    }
}
