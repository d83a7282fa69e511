//! A value reaches a function as it is, and comes back so.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::support::{Desk, has};

/// The report on cases such as `1.5, 2 -> 2.25`, of which each side is JSON.
fn report(keys: &str, cases: &[impl AsRef<str>], language: &str, source: &str) -> Value {
    let mut manifest = format!("format = 1\nkind = 'value'\n{keys}\n");
    for case in cases {
        let (arguments, answer) = case.as_ref().split_once(" -> ").unwrap();
        let input = arguments.replace(", ", "\n");
        manifest += &format!("[[cases]]\ninput = '''{input}'''\nanswer = '{answer}'\n");
    }
    let options = ["--lang", language, "--jobs", "1"];
    Desk::new().write("c/challenge.toml", manifest).judge("c", "source", source, &options)
}

pub const STRICT: &str = "";
pub const FREE: &str = "customs = 'cgse'";
pub const ACCEPTED: &str = r#""verdict":"accepted""#;
pub const WRONG: &str = r#""verdict":"wrong-answer""#;
pub const REFUSED: &str = r#""verdict":"runtime-error""#;

/// Each row has keys, cases, a language, a source, and words of the report.
pub fn check(rows: &[(&str, &[&str], &str, &str, &str)]) {
    let mut surprises = String::new();
    for &(keys, cases, language, source, words) in rows.iter().filter(|row| has(&[row.2])) {
        let report = report(keys, cases, language, source).to_string();
        if !report.contains(words) {
            surprises += &format!("\n{language}: {source}: wanted {words}: {report}\n");
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
fn a_matrix_is_read_alike_in_a_question_and_in_an_output() {
    if !has(&["perl"]) {
        return;
    }
    for (posted, printed, verdict) in [
        ("[1,2,3,4]", "[1 2; 3 4]", "wrong-answer"),
        ("[1 2; 3 4]", "[1 2; 3 4]", "accepted"),
        ("[1 2; 3 4]", "[1 2 3 4]", "wrong-answer"),
        ("[1; 2]", "[1; 2]", "accepted"),
        ("[1, 2]", "[1; 2]", "accepted"),
    ] {
        let desk = Desk::new();
        desk.write("q.txt", format!("1 -> {posted}\n2 -> {posted}\n"));
        desk.run(&["import", "q.txt", "c"]).expect(0, "2 cases");
        let report = desk.judge("c", "a.pl", format!("<>;print'{printed}'"), &[]);
        assert_eq!(report["verdict"], verdict, "{printed} for {posted}: {report}");
    }
}

#[rustfmt::skip]
#[test]
fn a_double_is_the_integer_that_it_holds_and_javascript_may_take_bigints() {
    let factorial = &["3 -> 6", "25 -> 15511210043330985984000000"];
    let powers_of_two = &["3 -> 8", "64 -> 18446744073709551616"];
    let powers_of_ten = &["3 -> 1000", "23 -> 100000000000000000000000"];
    check(&[
        (FREE, factorial, "javascript", "f=n=>n?n*f(n-1n):1n", "taking big integers"),
        (FREE, factorial, "javascript", "f=n=>n?n*f(n-1n):1n", ACCEPTED),
        (FREE, factorial, "javascript", "f=n=>n?n*f(n-1):1", WRONG),
        (FREE, &["[2,3], \"4\" -> \"6 4\""], "javascript", "([a,b],s)=>a*b*1n+' '+s", ACCEPTED),
        (FREE, powers_of_two, "javascript", "n=>2**n", ACCEPTED),
        (STRICT, powers_of_two, "javascript", "n=>2**n", ACCEPTED),
        (FREE, &["64 -> 18446744073709552000"], "javascript", "n=>2**n", WRONG),
        (FREE, powers_of_ten, "javascript", "n=>+`1e${n}`", "found 99999999999999991611392"),
        (STRICT, powers_of_ten, "python3", "lambda n:float(10**n)", WRONG),
        (STRICT, &["23 -> 6.02e23"], "python3", "lambda n:6.02e23", ACCEPTED),
        (STRICT, &["9007199254740993, 2 -> 1"], "javascript", "(a,b)=>a%b", ACCEPTED),
        (STRICT, &["100000000000000000001, 3 -> 300000000000000000003"], "perl", "use bigint;sub{$_[0]*$_[1]}", ACCEPTED),
    ]);
}

#[rustfmt::skip]
#[test]
fn c_has_unsigned_wide_and_single_numbers() {
    let ones = &["1 -> 1", "64 -> 18446744073709551615"];
    let halves = &["9223372036854775808 -> 4611686018427387904"];
    let cubes = &["-10000000000 -> -1000000000000000000000000000000"];
    let first = &["[18446744073709551615,1] -> 18446744073709551615"];
    check(&[
        (STRICT, ones, "c", "unsigned long f(n){return~0ul>>64-n;}", ACCEPTED),
        (STRICT, halves, "c", "long f(unsigned long n){return n/2;}", ACCEPTED),
        (STRICT, halves, "c", "typedef unsigned long U;U f(n)U n;{return n/2;}", ACCEPTED),
        (STRICT, halves, "c", "long f(long n){return n/2;}", "9223372036854775808 does not fit"),
        (STRICT, cubes, "c", "__int128 f(__int128 n){return n*n*n;}", ACCEPTED),
        (STRICT, first, "c", "unsigned long f(unsigned long*a){return*a;}", ACCEPTED),
        (STRICT, &["1 -> 0.1"], "c", "float f(n){return n/10.;}", ACCEPTED),
        (STRICT, &["30 -> 1073741824"], "c", "float f(n){return 1<<n;}", ACCEPTED),
        (STRICT, &["4294967295 -> 32"], "c", "f(n){return __builtin_popcount(n);}", ACCEPTED),
        (STRICT, &["4294967297 -> 1"], "c", "f(n){return n;}", REFUSED),
        (FREE, POWERS, "c", "double f(n,x)double x;{return pow(x,n);}", ACCEPTED),
    ]);
}

const POWERS: &[&str] = &["1.5, 2 -> 2.25", "3, 1 -> 3", "2.0, 64 -> 18446744073709551616"];

#[rustfmt::skip]
#[test]
#[ignore = "slow"]
fn a_parameter_never_takes_a_part_of_its_argument() {
    let (length, head) = (&["[] -> 0", "[5] -> 1"], &["[5,6] -> 5", "[7] -> 7"]);
    let (initial, floor) = (&["\"ab\" -> \"a\""], &["2.5 -> 2"]);
    let (wrapped, rounded) = (&["18446744073709551617 -> 1"], &["9007199254740993 -> 9007199254740992"]);
    check(&[
        (STRICT, length, "rust", "|n:usize|n", REFUSED),
        (STRICT, head, "cpp", "int f(int n){return n;}", "a list cannot be passed as int n"),
        (STRICT, initial, "c", "char f(char c){return c;}", REFUSED),
        (STRICT, initial, "cpp", "char f(char c){return c;}", REFUSED),
        (STRICT, initial, "rust", "|c:char|c", REFUSED),
        (STRICT, initial, "java", "char f(char c){return c;}", REFUSED),
        (STRICT, initial, "csharp", "char f(char c)=>c;", REFUSED),
        (STRICT, initial, "go", "func f(c rune)string{return string(c)}", REFUSED),
        (STRICT, floor, "c", "f(n){return n;}", REFUSED),
        (STRICT, floor, "cpp", "int f(int n){return n;}", REFUSED),
        (STRICT, floor, "go", "func f(n int)int{return n}", REFUSED),
        (STRICT, wrapped, "haskell", "f n=n+length[]", REFUSED),
        (STRICT, wrapped, "cpp", "long f(long n){return n;}", REFUSED),
        (STRICT, rounded, "c", "double f(double x){return x;}", REFUSED),
        (STRICT, rounded, "cpp", "double f(double x){return x;}", REFUSED),
        (STRICT, rounded, "java", "double f(double x){return x;}", REFUSED),
        (STRICT, rounded, "csharp", "double f(double x)=>x;", REFUSED),
        (STRICT, rounded, "rust", "|x:f64|x", REFUSED),
        (STRICT, rounded, "go", "func f(x float64)float64{return x}", REFUSED),
        (STRICT, rounded, "haskell", "f x=x/1", REFUSED),
    ]);
}

#[rustfmt::skip]
#[test]
#[ignore = "slow"]
fn a_float_of_32_bits_is_its_shortest_digits_or_the_integer_that_it_holds() {
    let cases = &["1 -> 0.1", "1342177280 -> 134217728"];
    check(&[
        (STRICT, cases, "cpp", "float f(int n){return n/10.;}", ACCEPTED),
        (STRICT, cases, "java", "n->n/10f", ACCEPTED),
        (STRICT, cases, "csharp", "n=>n/10f", ACCEPTED),
        (STRICT, cases, "rust", "|n:f32|n/10.", ACCEPTED),
        (STRICT, cases, "go", "func f(n float32)float32{return n/10}", ACCEPTED),
        (STRICT, cases, "julia", "n->n/10f0", ACCEPTED),
        (STRICT, cases, "octave", "@(n)single(n)/10", ACCEPTED),
        (STRICT, cases, "common-lisp", "(lambda(n)(/ n 10.0))", ACCEPTED),
        (STRICT, cases, "clojure", "#(float(/ % 10))", ACCEPTED),
    ]);
}

/// Integers that no double holds, of up to 64, 128 and 340 bits.
fn integers() -> [Vec<String>; 3] {
    let long = ["9007199254740993", "-9223372036854775808", "9223372036854775807"];
    let wide = ["18446744073709551615", "-1000000000000000000000000000001"];
    [long.map(Into::into).into(), wide.map(Into::into).into(), vec!["7".repeat(102)]]
}

/// For each language with functions: the identity; how many of [`integers`] it holds; the types for
/// `T`, of doubles and then of integers, if it needs them; and `x` to the `n`, with `n` first.
#[rustfmt::skip]
const LANGUAGES: [(&str, &str, usize, &[&str], &str); 43] = [
    ("bash", "f(){ echo $1;}", 3, &[], "f(){ bc -l<<<$2^$1;}"),
    ("c", "T f(T x){return x;}", 2, &["double", "long", "__int128"], "double f(int n,double x){return pow(x,n);}"),
    ("clang", "T f(T x){return x;}", 2, &["double", "long", "__int128"], "double f(int n,double x){return pow(x,n);}"),
    ("clojure", "#(do %)", 3, &[], "#(apply *(repeat % %2))"),
    ("coffeescript", "f=(x)->x", 3, &[], "f=(n,x)->x**n"),
    ("common-lisp", "(lambda(x)x)", 3, &[], "(lambda(n x)(expt x n))"),
    ("cpp", "[](auto x){return x;}", 2, &[], "auto f(auto n,auto x){return __builtin_powi(x,n<<0);}"),
    ("csharp", "x=>x", 3, &[], "(n,x)=>System.Math.Pow(x,n<<0)"),
    ("csharp-dotnet", "x=>x", 3, &[], "(n,x)=>Math.Pow(x,n<<0)"),
    ("dc", "[]sf", 3, &[], "[9kr^]sf"),
    ("elixir", "fn x->x end", 3, &[], "fn n,x->x**n end"),
    ("erlang", "fun(X)->X end", 3, &[], "f(N,X)->math:pow(X,N)."),
    ("forth", ": f ;", 1, &[], ": f s>d d>f f** ;"),
    ("go", "import\"math/big\"\nvar _ big.Int\nfunc f(x T)T{return x}", 3, &["float64", "int", "*big.Int"], "import\"math\"\nfunc f(n int,x float64)float64{return math.Pow(x,float64(n))}"),
    ("haskell", "f x=x", 3, &[], "f n x=x^n"),
    ("java", "x->x", 3, &[], "(n,x)->Math.pow(x,n<<0)"),
    ("javascript", "x=>x", 3, &[], "(n,x)=>x**n"),
    ("julia", "x->x", 3, &[], "(n,x)->x^n"),
    ("kotlin", "{it}", 3, &[], "{n:Int,x:Double->Math.pow(x,n*1.0)}"),
    ("lua", "function f(x)return x end", 1, &[], "function f(n,x)return x^n end"),
    ("nim", "proc f(x:auto):auto=x", 1, &[], "import math\nproc f(n:int,x:float):float=x^n"),
    ("ocaml", "fun x->x", 0, &[], "let f n x=x**float n"),
    ("octave", "@(x)x", 1, &[], "@(n,x)x^n"),
    ("pari-gp", "x->x", 3, &[], "(n,x)->x^n"),
    ("perl", "sub{pop}", 1, &[], "sub{$_[1]**$_[0]}"),
    ("php", "fn($x)=>$x", 1, &[], "fn($n,$x)=>$x**$n"),
    ("powershell", "param($x)$x", 3, &[], "param($n,$x)[math]::Pow($x,$n)"),
    ("prolog", "f(X,X).", 3, &[], "f(N,X,R):-R is X**N."),
    ("pypy3", "lambda x:x", 3, &[], "lambda n,x:x**n"),
    ("python2", "lambda x:x", 3, &[], "lambda n,x:x**n"),
    ("python3", "lambda x:x", 3, &[], "lambda n,x:x**n"),
    ("r", "function(x)x", 0, &[], "function(n,x)x^n"),
    ("racket", "(lambda(x)x)", 3, &[], "(lambda(n x)(expt x n))"),
    ("raku", "{$^x}", 3, &[], "{$^x**$^n}"),
    ("ruby", "->x{x}", 3, &[], "->n,x{x**n}"),
    ("rust", "|x|x", 2, &[], "|n,x:f64|x.powi(n)"),
    ("scala", "x=>x", 3, &[], "(n:Int,x:Double)=>math.pow(x,n)"),
    ("scheme", "(lambda(x)x)", 3, &[], "(lambda(n x)(expt x n))"),
    ("tcc", "T f(T x){return x;}", 1, &["double", "long"], "double pow(double,double);double f(int n,double x){return pow(x,n);}"),
    ("tcl", "proc f x {set x}", 3, &[], "proc f {n x} {expr $x**$n}"),
    ("typescript", "let f=x=>x", 3, &[], "let f=(n,x)=>x**n"),
    ("uiua", "∘", 0, &[], "ⁿ"),
    ("zsh", "f()<<<$1", 3, &[], "f()printf %.20g $[$2**$1]"),
];

#[test]
fn the_table_has_every_language_with_functions() {
    let has_functions = |name: &String| {
        let path = crate::support::repository("languages").join(name).join("language.toml");
        std::fs::read_to_string(path).is_ok_and(|keys| keys.contains("\nfunctions = true"))
    };
    let folders = std::fs::read_dir(crate::support::repository("languages")).unwrap();
    let names = folders.map(|folder| folder.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(has_functions).collect();
    names.sort();
    assert_eq!(names, LANGUAGES.map(|row| row.0));
}

#[test]
#[ignore = "slow"]
fn a_number_arrives_and_returns_as_it_is_in_every_language() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let edges = [0.1, 0.1 + 0.2, -1e-7, 6.02e23, f64::MAX, f64::MIN_POSITIVE, 5e-324];
    let drawn = (0..40).map(|_| random.random::<f64>() * 10f64.powi(random.random_range(-30..30)));
    let doubles: Vec<_> = edges.into_iter().chain(drawn).map(|x| format!("{x:?}")).collect();
    let mut surprises = String::new();
    for (language, identity, held, types, power) in LANGUAGES {
        if !has(&[language]) {
            continue;
        }
        let mut expect = |keys, cases: &[String], source: &str, words: &str| {
            let report = report(keys, cases, language, source).to_string();
            if !report.contains(words) {
                surprises += &format!("\n{language}: {source}: wanted {words}: {report}\n");
            }
        };
        let columns = [doubles.clone()].into_iter().chain(integers()).take(held + 2);
        for (index, numbers) in columns.enumerate() {
            let cases: Vec<_> = numbers.iter().map(|word| format!("{word} -> {word}")).collect();
            let source = identity.replace('T', types.get(index).or(types.last()).unwrap_or(&""));
            let words = match language {
                _ if index <= held => ACCEPTED,
                "perl" => r#"found \"-1000000000000000000000000000001\""#,
                _ => " fit",
            };
            expect(STRICT, &cases, &source, words);
        }
        expect(FREE, &Vec::from_iter(POWERS.iter().map(|&case| case.into())), power, ACCEPTED);
    }
    assert!(surprises.is_empty(), "{surprises}");
}

#[rustfmt::skip]
#[test]
#[ignore = "slow"]
fn a_signature_that_does_not_compile_spoils_no_other() {
    let joined = &["12, 3 -> 123", "4, 56 -> 456"];
    let item = &["[5,6,7], 1 -> 6", "[8,9], 0 -> 8"];
    check(&[
        (FREE, joined, "java", "(a,b)->a+b", ACCEPTED),
        (FREE, joined, "haskell", "(++)", ACCEPTED),
        (FREE, joined, "cpp", "[](auto a,auto b){return a+b;}", ACCEPTED),
        (FREE, item, "java", "n->a->a.get(n)", ACCEPTED),
        (FREE, item, "haskell", "flip(!!)", ACCEPTED),
        (FREE, item, "cpp", "[](int n){return[=](auto a){return a.at(n);};}", ACCEPTED),
        (FREE, item, "cpp", "[](int n){return[=](int*a){return a[n];};}", ACCEPTED),
        (FREE, item, "java", "(a,n)->a[n]+1", WRONG),
        (FREE, item, "haskell", "f a n=a!!n+1", WRONG),
        (FREE, item, "cpp", "int f(auto a,int n){return a[n]+1;}", WRONG),
        (FREE, item, "java", "(a,n)->a[n]+", "compile-error"),
        (FREE, item, "haskell", "l=length\nf n a=a!!n+l[]*l(Just 1)", "compile-error"),
        (FREE, item, "cpp", "int f(auto a,int n){return a[n]+;}", "compile-error"),
    ]);
}
