//! Draws pictures as one SVG image, each below the last.

use caddie_judge::challenge::picture::{Edge, Picture};

use super::look::colour;

/// The side of a cell in pixels, and the margin around each picture.
const SIDE: usize = 32;
const MARGIN: usize = 12;
const LETTER_WIDTH: usize = 10;

pub fn render(pictures: &[Picture]) -> String {
    let widths = pictures.iter().map(|picture| {
        (picture.width * SIDE).max(picture.caption.as_ref().map_or(0, String::len) * LETTER_WIDTH)
    });
    let width = widths.max().unwrap_or(0) + 2 * MARGIN;
    let mut height = 0;
    let mut body = String::new();
    for picture in pictures {
        if let Some(caption) = &picture.caption {
            height += SIDE;
            let caption = caption.replace('&', "&amp;").replace('<', "&lt;");
            body += &format!(
                "<text x=\"{MARGIN}\" y=\"{height}\" text-anchor=\"start\">{caption}</text>\n"
            );
        }
        body += &format!("<g transform=\"translate({MARGIN} {})\">\n", height + MARGIN);
        body += &cells(picture);
        body += &lines(picture, Edge::Faint, r##"stroke="#999" stroke-dasharray="2 4""##);
        body += &lines(
            picture,
            Edge::Solid,
            r##"stroke="#222" stroke-width="2" stroke-linecap="square""##,
        );
        body += "</g>\n";
        height += picture.height * SIDE + 2 * MARGIN;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"16\" \
         text-anchor=\"middle\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

fn cells(picture: &Picture) -> String {
    let mut text = String::new();
    for (index, &cell) in picture.cells.iter().enumerate() {
        let (x, y) = (index % picture.width * SIDE, index / picture.width * SIDE);
        if let Some((red, green, blue)) = colour(cell) {
            text += &format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{SIDE}\" height=\"{SIDE}\" \
                 fill=\"#{red:02x}{green:02x}{blue:02x}\" shape-rendering=\"crispEdges\"/>\n"
            );
        }
        if let Some(label) = cell.label() {
            // A character reference keeps any label from being read as markup.
            text += &format!(
                "<text x=\"{}\" y=\"{}\">&#{label};</text>\n",
                x + SIDE / 2,
                y + SIDE * 2 / 3
            );
        }
    }
    text
}

fn lines(picture: &Picture, kind: Edge, attributes: &str) -> String {
    let mut path = String::new();
    for row in 0..=picture.height {
        for column in 0..=picture.width {
            let edges =
                [('h', picture.edge_above(row, column)), ('v', picture.edge_left(row, column))];
            for (direction, _) in edges.into_iter().filter(|&(_, edge)| edge == kind) {
                path += &format!("M{} {}{direction}{SIDE}", column * SIDE, row * SIDE);
            }
        }
    }
    format!("<path fill=\"none\" {attributes} d=\"{path}\"/>\n")
}
