//! Draws a picture with box characters. The outlines tell the pieces apart without colour.

use anstyle::{Ansi256Color, Style};
use caddie_judge::challenge::picture::{Cell, Edge, Picture};

use super::look::colour;

/// The joint of the solid lines that go up (8), down (4), left (2) and right (1).
const JOINTS: [char; 16] =
    [' ', '╶', '╴', '─', '╷', '┌', '┐', '┬', '╵', '└', '┘', '┴', '│', '├', '┤', '┼'];

const FAINT: Style = Style::new().dimmed();

pub fn render(picture: &Picture) -> String {
    let mut text = String::new();
    let mut push_line = |line: String| text.extend([line.trim_end(), "\n"]);
    picture.caption.iter().cloned().for_each(&mut push_line);
    for row in 0..=picture.height {
        push_line((0..=picture.width).map(|column| border(picture, row, column)).collect());
        if row < picture.height {
            push_line((0..=picture.width).map(|column| content(picture, row, column)).collect());
        }
    }
    text
}

/// The top-left corner of a cell, and its top side.
fn border(picture: &Picture, row: usize, column: usize) -> String {
    let top = picture.edge_above(row, column);
    let edges = [
        picture.edge_left(row.wrapping_sub(1), column),
        picture.edge_left(row, column),
        picture.edge_above(row, column.wrapping_sub(1)),
        top,
    ];
    let solid = edges.iter().fold(0, |set, &edge| set << 1 | usize::from(edge == Edge::Solid));
    let cell = picture.cell(row, column);
    let joint = match solid {
        0 if edges.contains(&Edge::Faint) => format!("{FAINT}·{FAINT:#}"),
        0 => paint(cell, " "),
        _ => JOINTS[solid].into(),
    };
    match top {
        Edge::Solid => format!("{joint}───"),
        Edge::Faint => format!("{joint}{FAINT} · {FAINT:#}"),
        Edge::None => joint + &paint(cell, "   "),
    }
}

/// The left side of a cell, and its label.
fn content(picture: &Picture, row: usize, column: usize) -> String {
    let cell = picture.cell(row, column);
    let side = match picture.edge_left(row, column) {
        Edge::Solid => "│".into(),
        Edge::Faint => format!("{FAINT}·{FAINT:#}"),
        Edge::None => paint(cell, " "),
    };
    let label = cell.label().map_or(' ', char::from);
    side + &paint(cell, &format!(" {label} "))
}

fn paint(cell: Cell, text: &str) -> String {
    let Some((red, green, blue)) = colour(cell) else { return text.into() };
    // The palette lies on the 256-colour cube, whose levels are 95, 135, ... 255.
    let level = |value: u8| value.saturating_sub(55) / 40;
    let background = Ansi256Color(16 + 36 * level(red) + 6 * level(green) + level(blue));
    let style = Ansi256Color(16).on(background);
    format!("{style}{text}{style:#}")
}
