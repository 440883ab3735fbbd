//! The arguments of `fray play` and `fray edit`. A build without the arena parses them too.
#![cfg_attr(not(feature = "arena"), allow(dead_code))]

use std::{ops::RangeInclusive, path::PathBuf, str::FromStr};

/// The valid width and height of a window or capture, in pixels.
const SIZE_RANGE: RangeInclusive<u32> = 200..=8192;
/// The maximum duration of a level.
const MAX_CAPTURE_SECONDS: f64 = 86_400.0;

/// Play one level, or watch a replay
#[derive(clap::Args)]
pub struct PlayArgs {
    /// A level file, the name of an embedded level, or a `.replay` file
    pub level: PathBuf,
    /// The random seed [default: random, or 0 with --capture]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Let the autopilot control the hero
    #[arg(long)]
    pub autopilot: bool,
    /// Simulate to the time of `--at`, save that frame and exit, without opening a window
    #[arg(long, value_name = "F.png", value_parser = parse_png_path)]
    pub capture: Option<PathBuf>,
    /// The fight time of the captured frame
    #[arg(long, value_name = "SECONDS", requires = "capture", default_value_t = 3.0, value_parser = parse_capture_time)]
    pub at: f64,
    /// Capture this many frames at 16 frames per second, named `F-001.png` and so on
    #[arg(long, value_name = "N", requires = "capture", value_parser = clap::value_parser!(u16).range(1..=999))]
    pub frames: Option<u16>,
    /// The size of the window or the capture, in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
    /// Open a side panel
    #[arg(long, value_name = "NAME")]
    pub panel: Option<Panel>,
}

/// Open a level in the arena's editor
#[derive(clap::Args)]
pub struct EditArgs {
    /// A level file, which does not have to exist, or the name of an embedded level
    pub level: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Panel {
    /// The combat log, the DPS meter and the stages of a hit
    Inspector,
    /// The hero's stats and their sources
    Character,
}

/// Requires the `.png` extension, so that `--capture level.ron` cannot overwrite a level.
fn parse_png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = text.to_lowercase().ends_with(".png").then(|| text.into());
    path.ok_or("the file name must end in `.png`")
}

fn parse_capture_time(text: &str) -> Result<f64, String> {
    let seconds = parse_in_range(text, 0.0..=MAX_CAPTURE_SECONDS);
    seconds.ok_or_else(|| format!("expected seconds from 0 to {MAX_CAPTURE_SECONDS}, such as 2.5"))
}

fn parse_in_range<T: FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>) -> Option<T> {
    let value: T = text.trim().parse().ok()?;
    range.contains(&value).then_some(value)
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let (min, max) = SIZE_RANGE.into_inner();
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or_default();
    match [width, height].map(|text| parse_in_range(text, SIZE_RANGE)) {
        [Some(width), Some(height)] => Ok([width, height]),
        _ => Err(format!(
            "expected WxH from {min} to {max}, such as 1280x720"
        )),
    }
}
