//! How the figures are printed.

use std::path::Path;

pub(super) fn heading(title: &str, columns: &[&str]) {
    println!("\n{title}");
    row(Path::new(""), &columns.iter().map(ToString::to_string).collect::<Vec<_>>());
}

pub(super) fn row(file: &Path, figures: &[String]) {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    println!("{name:28}{}", figures.iter().map(|figure| format!("{figure:>15}")).collect::<String>());
}

pub(super) fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", seconds * 1000.0)
}

pub(super) fn ratio(numerator: f64, denominator: f64) -> String {
    format!("{:.1}x", numerator / denominator)
}
