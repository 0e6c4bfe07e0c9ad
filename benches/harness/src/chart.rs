//! The results as an SVG bar chart: a panel for each workload, a bar for each contender.

use std::fmt::Write;

use anyhow::{Result, ensure};

use crate::report::{Table, times};
use crate::{BASELINE, SUBJECT};

const COLUMNS: usize = 3;
const MARGIN: usize = 20;
const HEADER: usize = 48;
const PANEL_WIDTH: usize = 270;
const LABEL_WIDTH: usize = 56;
const LONGEST_BAR: f64 = 150.0;
const LINE: usize = 20;

const STYLE: &str = "text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.strong { font-weight: 600 } .note { fill: #59636e }
.page { fill: #fff } .peer { fill: #b7bfc8 } .subject { fill: #0969da }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 }
  .page { fill: #0d1117 } .peer { fill: #4d5560 } .subject { fill: #4493f8 }
}";

pub fn draw(tables: &[Table]) -> Result<String> {
    let mut panels: Vec<_> = tables.iter().map(|t| (t.workload.name, speeds(t))).collect();
    panels.retain(|(_, bars)| !bars.is_empty());
    ensure!(!panels.is_empty(), "a chart needs {BASELINE}, and files that count in a mean");

    let panel_height = LINE * (2 + panels.iter().map(|(_, bars)| bars.len()).max().unwrap_or(0));
    let width = 2 * MARGIN + COLUMNS * PANEL_WIDTH;
    let height = MARGIN + HEADER + panels.len().div_ceil(COLUMNS) * panel_height;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">
<title>Speed relative to {BASELINE}</title>
<style>{STYLE}</style>
<rect class="page" width="100%" height="100%" rx="6"/>
<text class="strong" x="{MARGIN}" y="28">Speed relative to {BASELINE}; longer is faster</text>
<text class="note" x="{MARGIN}" y="46">Geometric mean over the files, without the literals. Each panel has its own scale.</text>
"#
    );
    for (index, (title, bars)) in panels.iter().enumerate() {
        let x = MARGIN + index % COLUMNS * PANEL_WIDTH;
        let y = MARGIN + HEADER + index / COLUMNS * panel_height;
        writeln!(svg, r#"<g transform="translate({x} {y})">"#)?;
        panel(&mut svg, title, bars)?;
        writeln!(svg, "</g>")?;
    }
    Ok(svg + "</svg>\n")
}

fn speeds(table: &Table) -> Vec<(&'static str, f64)> {
    let speed = |name| Some((name, table.mean(|row| row.speedup(name, BASELINE))?));
    table.contenders().into_iter().filter_map(speed).collect()
}

fn panel(svg: &mut String, title: &str, bars: &[(&str, f64)]) -> std::fmt::Result {
    writeln!(svg, r#"<text class="strong" y="12">{title}</text>"#)?;
    let fastest = bars.iter().map(|&(_, speed)| speed).fold(0.0, f64::max);
    for (line, &(name, speed)) in bars.iter().enumerate() {
        let (top, length) = (LINE * (line + 1), (speed / fastest * LONGEST_BAR).max(1.0));
        let (text, end, value) = (top + 12, LABEL_WIDTH as f64 + length + 6.0, times(speed));
        let class = if name == SUBJECT { "subject" } else { "peer" };
        writeln!(
            svg,
            r#"<text y="{text}">{name}</text><rect class="{class}" x="{LABEL_WIDTH}" y="{top}" width="{length:.1}" height="15"/><text x="{end:.1}" y="{text}">{value}</text>"#
        )?;
    }
    Ok(())
}
