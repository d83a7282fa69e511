//! Tries the four offsets of the coarse grid. At each, the filled cells decide every brick.

/// The filled cells of bricks 1 to 7, in reading order.
const BRICKS: [&[u8]; 7] = [b"0000", b"..00", b"00..", b".000", b"0.00", b"00.0", b"000."];

/// `rows` has an empty border, so the coarse grid can start at 0 or 1.
fn cover(mut rows: Vec<Vec<u8>>, top: usize, left: usize) -> Option<Vec<Vec<u8>>> {
    for y in (top..rows.len() - 1).step_by(2) {
        for x in (left..rows[0].len() - 1).step_by(2) {
            let square = [(y, x), (y, x + 1), (y + 1, x), (y + 1, x + 1)];
            let cells = square.map(|(y, x)| rows[y][x]);
            for (y, x) in square {
                if rows[y][x] == b'0' {
                    rows[y][x] = b'1' + BRICKS.iter().position(|brick| *brick == cells)? as u8;
                }
            }
        }
    }
    Some(rows)
}

fn main() {
    let lines = std::io::stdin().lines().map_while(Result::ok);
    let mut rows: Vec<Vec<u8>> = lines.map(|line| format!(".{line}.").into_bytes()).collect();
    let border = vec![b'.'; rows[0].len()];
    rows.insert(0, border.clone());
    rows.push(border);
    if let Some(rows) = (0..4).find_map(|offset| cover(rows.clone(), offset / 2, offset % 2)) {
        println!("{}", String::from_utf8_lossy(&rows.join(&b'\n')));
    }
}
