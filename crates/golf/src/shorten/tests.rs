use crate::shorten::evaluator::Candidate;
use caddie_lang::alphabet::Alphabet;
use caddie_lang::table::Languages;
use rand::SeedableRng;
use strum::IntoEnumIterator;

use super::moves::{Family, Mover};
use super::{Idioms, Rewriter, changes};

fn idioms(language: &str) -> (Idioms, Option<Rewriter>) {
    let languages = Languages::load().unwrap();
    let language = languages.named(language).unwrap();
    (Idioms::load(language, &languages, &[]).unwrap(), Rewriter::of(language).unwrap())
}

fn laid_out(language: &str, source: &str) -> String {
    let syntax = idioms(language).0.syntax;
    String::from_utf8(syntax.minify(&syntax.expand(source.as_bytes()))).unwrap()
}

fn candidates(
    (idioms, rewriter): &(Idioms, Option<Rewriter>),
    family: Family,
    source: &[u8],
) -> Vec<String> {
    let symbols = b".0";
    let mover = Mover {
        idioms,
        rewriter: rewriter.as_ref(),
        lays_out: true,
        symbols,
        input_symbols: vec![0, 1],
        newline_is_optional: true,
        characters: vec!['a', 'é'],
    };
    let alphabet = Alphabet::standard(symbols);
    let position =
        mover.position(Candidate { source: source.into(), alphabet, keeps_newline: true });
    let moves = mover.moves(family, &position, &mut SeedableRng::seed_from_u64(1));
    let sources = moves.iter().map(|step| mover.make(family, &position, step).source);
    sources.map(|source| String::from_utf8_lossy(&source).into()).collect()
}

#[test]
fn python_is_laid_out_in_the_fewest_bytes() {
    let source = "import os  # why\r\n\r\n@cache\r\ndef f(a,\r\n      b):\r\n\tx = 1 if a else \\\r\n 0 or ' # '\r\n\
                  \tfor y in b[1:]:\r\n\t\tg(y); h()\r\n\t\tx += 1\r\n\treturn x\r\nf(1, {2: 3})\r\n";
    let shortest = "import os\n@cache\ndef f(a,b):\n x=1if a else 0 or' # '\n \
                    for y in b[1:]:g(y);h();x+=1\n return x\nf(1,{2:3})";
    assert_eq!(laid_out("python3", source), shortest);
    assert_eq!(laid_out("python3", shortest), shortest);
}

#[test]
fn javascript_keeps_the_line_breaks_and_semicolons_that_it_needs() {
    let source = "let a = {b: 1} /* c */ ;\nx = a + +b\ny = / z /g\nif (x) { for (;f();); }\n";
    assert_eq!(laid_out("js", source), "let a={b:1};x=a+ +b\ny=/ z /g\nif(x){for(;f(););}");
}

#[test]
fn each_kind_of_move_offers_its_saving() {
    let python = [
        (Family::Idiom, "def f(a: list[int]) -> int:\n  x: int = a", "def f(a)->int:x:int=a"),
        (Family::Idiom, "def f(a) -> int:\n  x = a", "def f(a):x=a"),
        (Family::Idiom, "def f(a):\n  '''Why.'''\n  x = a", "def f(a):x=a"),
        (Family::Idiom, "a = a + 2", "a+=2"),
        (Family::Idiom, "for x in a:\n if x:continue\n f(x)", "for x in a:\n if not x:f(x)"),
        (Family::Idiom, "for y in a:\n t += [x for x in y]", "t+=[x for y in a for x in y]"),
        (Family::Inline, "n = a + b\nprint(n * 2)", "print((a+b)*2)"),
        (Family::Inline, "def f(a):\n g(a)\n return a*2\nh(f(x))", "g(x);h(x*2)"),
        (Family::Inline, "f=lambda a,b:a and f(a-1,b)+b\nf(3,x)", "f=lambda a:a and f(a-1)+x;f(3)"),
        (Family::Alias, "range(1);range(2);range(3)", "a=range;a(1);a(2);a(3)"),
        (Family::Rename, "count = s.count(1) + count", "c=s.count(1)+c"),
        (Family::Unwrap, "print(list(a))", "print(a)"),
        (Family::Swap, "a == b", "a<b"),
        (Family::Constant, "range(100)", "range(99)"),
        (Family::Constant, "range(3*4)", "range(12)"),
        (Family::Letters, "def f(row):return[row for row in row]", "def f(r):return[a for a in r]"),
        (Family::Prune, "f((a or b)*g(c+d),e)", "f((a or b)*(c+d),e)"),
        (Family::Prune, "if a:f()\nelse:\n for x in y:g()", "for x in y:g()"),
        (Family::Prune, "[x for x in y if x]", "[x for x in y]"),
        (Family::Simplify, "for x in g:f(g[0])", "for x in g:f(x)"),
        (Family::Delete, "a.strip().split()", "a.split()"),
    ];
    let javascript = [
        (Family::Idiom, "function f(a) { g(a) }", "f=(a)=>{g(a)}"),
        (Family::Idiom, "if (a) { b(); }", "if(a)b()"),
        (Family::Inline, "const n = a + 1; f(n);", "f(a+1)"),
    ];
    for (language, table) in [("python3", &python[..]), ("javascript", &javascript)] {
        let idioms = idioms(language);
        for (family, source, wanted) in table {
            let offered = candidates(&idioms, *family, source.as_bytes());
            let offers = |it: &String| it.trim_end_matches(';') == *wanted;
            assert!(offered.iter().any(offers), "{source:?} gives {offered:?}");
        }
    }
}

#[test]
fn broken_sources_have_moves_in_every_language() {
    let sources: [&[u8]; 6] =
        [b"", b")f(", b"\"", b"def f(a,)\x02\xff;f(,)]\x03\x03", b"x=\n\t\\", b"a.(;}.b();'\xc3'/"];
    let families = Family::iter();
    for language in ["python3", "javascript", "perl", "ruby", "c", "java", "vyxal"] {
        let idioms = idioms(language);
        for source in sources {
            let offered = families.clone().map(|it| candidates(&idioms, it, source).len());
            assert!(offered.sum::<usize>() > source.len());
        }
    }
}

#[test]
fn changed_numbers_are_found_with_their_places() {
    let (old, new) = (b"# 7\na=1\nb=1000;c=2;exec('d=50')", b"a=1\nb=999;c=2;exec('d=9')");
    let changes = changes::numbers(old, new, &idioms("python3").0.syntax);
    let changes: Vec<_> =
        changes.iter().map(|it| (it.old.concat(), it.new.concat(), it.line, it.column)).collect();
    let change = |old: &str, new: &str, column| (old.into(), new.into(), Some(2), Some(column));
    assert_eq!(changes, [change("1000", "999", 3), change("50", "9", 19)]);
}
