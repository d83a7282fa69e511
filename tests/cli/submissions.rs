//! Right and wrong answers to bricks, for every test that needs some.
//!
//! Each is a right fixture with a few words changed, so a wrong one has exactly one fault.

use crate::support::fixture;

pub struct Submission {
    /// What is special about it.
    pub about: &'static str,
    pub file: &'static str,
    pub language: &'static str,
    pub source: String,
    /// The verdict, or for a right submission how the judge describes its form.
    pub expected: &'static str,
}

type Row = (&'static str, &'static str, &'static str, &'static str, &'static str);

/// Replaces `old` with `new` in a fixture. An empty `old` stands for the end of the file.
fn edited((about, file, old, new, expected): Row) -> Submission {
    let source = fixture(&format!("bricks/right/{}", file.replace(".py2", ".py")));
    assert!(source.contains(old), "{about}: {old:?} is not in {file}");
    let source = if old.is_empty() { source + new } else { source.replacen(old, new, 1) };
    let language = match file.rsplit('.').next().unwrap() {
        "py" => "python3",
        "py2" => "python2",
        "js" => "javascript",
        "rb" => "ruby",
        "pl" => "perl",
        _ => "c",
    };
    Submission { about, file, language, source, expected }
}

const STDIN: &str = "a program on standard input";
const ARGUMENT: &str = "a program with an argument";
const BARE: &str = "an unnamed function";

#[rustfmt::skip]
pub fn right() -> Vec<Submission> {
    [
        ("returns", "function.py", "", "", "the function solve"),
        ("returns", "function.py2", "", "", "the function solve"),
        ("returns", "function.js", "", "", "the function solve"),
        ("returns", "function.rb", "", "", "the function solve"),
        ("returns", "function.pl", "", "", "the function solve"),
        ("bare", "function.py", "BRICKS = ", "lambda s: solve(s) or None\nBRICKS = ", BARE),
        ("bare", "function.py2", "", "lambda s: solve(s) or 0", BARE),
        ("bare", "function.js", "", "s => solve(s) || 0", BARE),
        ("bare, first", "function.js", "const BRICKS", "s => solve(s)\nBRICKS", BARE),
        ("bare", "function.rb", "", "->s{t = solve(s); t != '' && t}", BARE),
        ("bare", "function.pl", "", "sub{solve(pop) || undef}", BARE),
        ("prints", "function.py", "", "f = lambda s: [print(solve(s))]", "the function f"),
        ("prints", "function.py2", "", "def f(s): print solve(s),", "the function f"),
        ("prints", "function.js", "", "const f = s => solve(s) && [process.stdout.write(solve(s))]", "the function f"),
        ("prints", "function.rb", "", "f = ->s{t = solve(s); t != '' && $> << t}", "the function f"),
        ("prints", "function.pl", "", "$f = sub{print(solve(pop)); 0}", "the function $f"),
        ("no newline", "function.py", "grid.split()", "grid.split('\\n') if grid[-1] != '\\n' else 0", "the function solve, with no newline after its input"),
        ("stdin", "program.py", "", "", STDIN),
        ("stdin", "program.py2", "", "", STDIN),
        ("stdin", "program.js", "", "", STDIN),
        ("stdin", "program.rb", "", "", STDIN),
        ("stdin", "program.pl", "", "", STDIN),
        ("stdin", "program.c", "", "", STDIN),
        ("argument", "program.py", "sys.stdin.read()", "sys.argv[1]", ARGUMENT),
        ("argument", "function.js", "", "process.stdout.write(solve(process.argv[2]))", ARGUMENT),
        ("argument", "function.rb", "", "print solve($*[0])", ARGUMENT),
        ("argument", "function.pl", "", "print solve(pop)", ARGUMENT),
        ("crashes after a covering", "function.py", "", "t = solve(open(0).read())\nt and print(t) + 1", STDIN),
        ("chatters on standard error", "program.pl", "", "warn 'x' x 5000", STDIN),
    ].into_iter().map(edited).collect()
}

const WRONG: &str = "wrong-answer";
const FORM: &str = "presentation-error";
const CRASH: &str = "runtime-error";

#[rustfmt::skip]
pub fn wrong() -> Vec<Submission> {
    [
        ("misses offset 0,0", "function.py", "(0, 0), ", "", WRONG),
        ("misses offset 0,1", "function.py", "(0, 1), ", "", WRONG),
        ("misses offset 1,0", "function.py", "(1, 0), ", "", WRONG),
        ("misses offset 1,1", "function.py", ", (1, 1)", "", WRONG),
        ("swaps two stairs", "function.py", r#"".000": "4", "0.00": "5""#, r#"".000": "5", "0.00": "4""#, WRONG),
        ("takes an upright slab", "function.py", r#""....": ".","#, r#""....": ".", "0.0.": "2","#, WRONG),
        ("drops an odd last row", "function.py", "in rows] + blank", "in rows]", WRONG),
        ("drops an odd last column", "function.py", "range(0, width - 1, 2)", "range(0, width - 5, 2)", WRONG),
        ("returns a list of rows", "function.py", r#""\n".join(lines)"#, "lines", WRONG),
        ("returns -1 for no covering", "function.py", r#"return """#, "return -1", WRONG),
        ("prints None for no covering", "function.py", "", "f = lambda s: print(solve(s) or None)", WRONG),
        ("throws with no covering", "function.py", r#"return """#, "return [][0]", CRASH),
        ("exits after printing", "function.py", "", "f = lambda s: exit(print(solve(s)))", CRASH),
        ("pads to 99 columns", "function.py", "len(rows[0]) + 4", "99", WRONG),
        ("reads 999 rows", "function.py", "grid.split()", "grid.split()[:999]", WRONG),
        ("strips each row", "function.py", "[upper, lower]", "[upper.rstrip('.') or '.', lower.rstrip('.') or '.']", FORM),
        ("drops inner empty rows", "function.py", "grid.split()", "[r for r in grid.split() if '0' in r]", WRONG),
        ("keeps a default argument", "function.py", "def solve(grid):\n    rows = grid.split()", "def solve(grid, rows=[]):\n    rows += grid.split()", WRONG),
        ("uses up an iterator", "function.py", "def solve(grid):\n    rows = grid.split()\n    for top, left in [(0, 0), (0, 1), (1, 0), (1, 1)]", "O = iter([(0, 0), (0, 1), (1, 0), (1, 1)])\ndef solve(grid):\n    rows = grid.split()\n    for top, left in O", WRONG),
        ("remembers its first width", "function.py", "def cover(rows, top, left):\n    width = len(rows[0]) + 4", "def cover(rows, top, left, w=[]):\n    w += [len(rows[0]) + 4]\n    width = w[0]", WRONG),
        ("recurses for each row", "function.py", "", "g = lambda r: r and r[:1] + g(r[1:])\nf = lambda s: solve(' '.join(g(s.split())))", CRASH),
        ("crashes with no covering", "program.py", r#"return """#, "return 1 / 0", CRASH),
        ("adds a second newline", "program.py", "return covering", r#"return covering + "\n""#, FORM),
        ("prints every covering", "program.py", "return covering", "print(covering)", FORM),
        ("has a right function in a wrong program", "function.py", "", "input()", WRONG),
        ("prints a test of its right function", "function.py", "", "print(solve('00'))", WRONG),
        ("echoes a grid with no covering", "program.py2", r#"return """#, "return grid.replace('0', '.')", WRONG),
        ("wraps to the last row", "function.js", "rows[y]?.[x]", "rows.at(y)?.[x]", WRONG),
        ("wraps to the last column", "function.js", "rows[y]?.[x]", "rows[y]?.at(x)", WRONG),
        ("keeps a global between calls", "function.js", "function cover(rows, top, left) {\n  const at = (y, x) => rows[y]?.[x] ?? \".\";\n  let text = \"\";", "text = '';\nfunction cover(rows, top, left) {\n  const at = (y, x) => rows[y]?.[x] ?? \".\";", WRONG),
        ("needs a global from an earlier call", "function.js", "", "f = s => (s.length > 9 || s.length < 5 ? seen = 1 : seen) && solve(s)", CRASH),
        ("holds a row in 32 bits", "function.js", "rows[y]?.[x]", "rows[y]?.[x < 0 ? x : x & 31]", WRONG),
        ("prints undefined", "function.js", "", "f = s => console.log(solve(s).trim() || undefined)", WRONG),
        ("skips the last coarse cell", "function.rb", "0.step(width - 1, 2)", "0.step(width - 3, 2)", WRONG),
        ("inspects its answer", "function.rb", "", "p solve($<.read)", WRONG),
        ("replaces one cell of a row", "function.pl", "s/0/$brick/g", "s/0/$brick/", WRONG),
        ("dies with no covering", "function.pl", "", "print solve(join '', <>) || die", CRASH),
        ("reads 9999 bytes", "program.c", "char *text", "if (length > 9999) grid[length = 9999] = 0;\nchar *text", WRONG),
        ("keeps the width in a byte", "program.c", "static long width, height", "static unsigned char width; static long height", WRONG),
        ("returns junk from main", "program.c", "return 0;", "return 1;", CRASH),
        ("judges only the last cell", "program.c", "fits && i < length", "i < length", WRONG),
    ].into_iter().map(edited).collect()
}
