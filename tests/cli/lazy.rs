//! Entries that do no work, on many challenges. None may pass unless it is truly right.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::conventions::challenge;
use crate::support::has;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Laziness {
    Nothing,
    Constant,
    FirstArgument,
    LastArgument,
    AllArguments,
    FirstItem,
    Crash,
    Sleep,
}
use Laziness::*;

const KINDS: [Laziness; 8] =
    [Nothing, Constant, FirstArgument, LastArgument, AllArguments, FirstItem, Crash, Sleep];

/// For each language, a function and a program of each kind.
#[rustfmt::skip]
const ENTRIES: [(&str, [[&str; 2]; 8]); 5] = [
    ("py", [
        ["def f(*a):0", ""], ["lambda*a:1", "print(1)"], ["lambda a,*b:a", "print(input())"],
        ["lambda*a:a[-1]", "print([*open(0)][-1],end='')"], ["lambda*a:a", "print(open(0).read())"],
        ["lambda a,*b:a[0]", "print(input()[0])"], ["lambda*a:1/0", "input();1/0"],
        ["lambda*a:__import__('time').sleep(9)", "import time;time.sleep(9)"],
    ]),
    ("js", [
        ["_=>{}", ""], ["_=>0", "console.log(0)"], ["a=>a", "console.log(process.argv[2])"],
        ["a=>b=>b", "console.log(process.argv.pop())"],
        ["(...a)=>a", "console.log(process.argv.slice(2).join` `)"],
        ["a=>a[0]", "console.log(process.argv[2][0])"], ["_=>x", "x"],
        ["_=>Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,9e3)", "setTimeout(_=>0,9e3)"],
    ]),
    ("rb", [
        ["->*a{}", ""], ["->*a{[]}", "p 0"], ["->a,*b{a}", "puts gets"], ["->*a{a[-1]}", "puts$*[-1]"],
        ["->*a{a}", "puts$<.read"], ["->a,*b{a[0..0]}", "puts gets.split[0]"],
        ["->*a{fail}", "gets;fail"], ["->*a{sleep 9}", "sleep 9"],
    ]),
    ("pl", [
        ["sub{}", ""], ["sub{1}", "print 1"], ["sub{shift}", "print scalar<>"], ["sub{pop}", "print pop"],
        ["sub{@_}", "print<>"], ["sub{$_[0][0]}", "<>=~/\\w+/;print$&"], ["sub{die}", "<>;die"],
        ["sub{sleep 9}", "sleep 9"],
    ]),
    ("c", [
        ["f(){}", "main(){}"], ["f(){return 1;}", "main(){puts(\"0\");}"],
        ["f(a){return a;}", "main(c,v)char**v;{puts(v[1]);}"],
        ["f(a,b){return b;}", "main(c,v)char**v;{puts(v[c-1]);}"],
        ["char*f(char*s){return s;}", "main(c){for(;~(c=getchar());)putchar(c);}"],
        ["f(int*a){return*a;}", "main(){putchar(getchar());}"], ["f(){abort();}", "main(){abort();}"],
        ["f(){sleep(9);}", "main(){sleep(9);}"],
    ]),
];

/// One random value of each type. A challenge takes its arguments from these.
struct Input {
    n: i64,
    m: i64,
    list: Vec<i64>,
    text: String,
    words: Vec<String>,
    grid: Vec<Vec<i64>>,
}

impl Input {
    fn random(random: &mut ChaCha8Rng) -> Self {
        let mut list = |length| Vec::from_iter((0..length).map(|_| random.random_range(0..14)));
        let (size, grid) = (list(2), vec![list(3), list(3)]);
        let list = list(1 + size[0] % 4);
        let mut word = |length| -> String {
            (0..length).map(|_| char::from(*b"aabeZ7".choose(random).unwrap())).collect()
        };
        let (text, words) = (word(1 + size[1] % 4), vec![word(2), word(1 + size[0] % 3)]);
        Self {
            n: random.random_range(1..40),
            m: random.random_range(1..9),
            list,
            text,
            words,
            grid,
        }
    }
}

/// A challenge's name, the laziness that solves it, and a case's arguments followed by its answer.
type Challenge = (&'static str, &'static [Laziness], fn(&Input) -> Value);

const ECHOES: &[Laziness] = &[FirstArgument, LastArgument, AllArguments];
const PICKS: &[Laziness] = &[FirstArgument, LastArgument, FirstItem];

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

#[rustfmt::skip]
const CHALLENGES: [Challenge; 34] = [
    ("double", &[], |x| json!([x.n, 2 * x.n])),
    ("successor", &[], |x| json!([x.n, x.n + 1])),
    ("parity", &[], |x| json!([x.n, x.n % 2])),
    ("digits", &[], |x| json!([x.n + 10, [x.n / 10 + 1, x.n % 10]])),
    ("range", &[], |x| json!([x.m, Vec::from_iter(1..=x.m)])),
    ("is even", &[], |x| json!([x.n, x.n % 2 == 0])),
    ("is small", &[], |x| json!([x.n, x.n < 20])),
    ("add", &[], |x| json!([x.n, x.m, x.n + x.m])),
    ("smaller", &[], |x| json!([x.n / 4, x.m, x.m.min(x.n / 4)])),
    ("swap", &[], |x| json!([x.n, x.m, [x.m, x.n]])),
    ("glue", &[], |x| json!([x.n, x.m, x.n * 10 + x.m])),
    ("is less", &[], |x| json!([x.n / 4, x.m, x.n / 4 < x.m])),
    ("identity", ECHOES, |x| json!([x.list, x.list])),
    ("first", PICKS, |x| json!([x.list, x.list[0]])),
    ("last", &[LastArgument], |x| json!([x.list, x.list.last()])),
    ("length", &[], |x| json!([x.list, x.list.len()])),
    ("sum", &[], |x| json!([x.list, x.list.iter().sum::<i64>()])),
    ("sort", &[], |x| json!([x.list, sorted(&x.list)])),
    ("reverse", &[], |x| json!([x.list, Vec::from_iter(x.list.iter().rev())])),
    ("is sorted", &[], |x| json!([x.list, x.list.is_sorted()])),
    ("append", &[], |x| json!([x.list, x.m, ([&x.list[..], &[x.m]].concat())])),
    ("prepend length", &[], |x| json!([x.list, ([&[x.list.len() as i64], &x.list[..]].concat())])),
    ("concatenate digits", &[], |x| json!([x.list, String::from_iter(x.list.iter().map(i64::to_string))])),
    ("first letter", PICKS, |x| json!([x.text, x.text[..1]])),
    ("upper case", &[], |x| json!([x.text, x.text.to_uppercase()])),
    ("sort letters", &[], |x| json!([x.text, String::from_iter(sorted(x.text.chars()))])),
    ("codes", &[], |x| json!([x.text, x.text.as_bytes()])),
    ("count letters", &[], |x| json!([x.text, x.text.len()])),
    ("one on each line", &[], |x| json!([x.text, Vec::from_iter(x.text.chars().map(String::from)).join("\n")])),
    ("has a", &[], |x| json!([x.text, x.text.contains('a')])),
    ("join words", &[], |x| json!([x.words, x.words.join(" ")])),
    ("split words", &[], |x| json!([x.words.join(","), x.words])),
    ("flatten", &[], |x| json!([x.grid, x.grid.concat()])),
    ("transpose", &[], |x| json!([x.grid, Vec::from_iter((0..3).map(|at| [x.grid[0][at], x.grid[1][at]]))])),
];

/// The lazy entries that pass a challenge wrongly. `turn` chooses one in `stride` of them.
fn wrongly_passed(turn: usize, stride: usize, seed: u64) -> Vec<String> {
    let (name, right, make) = CHALLENGES[turn];
    let mut random = ChaCha8Rng::seed_from_u64(seed + turn as u64);
    let case = |_| {
        let values = make(&Input::random(&mut random));
        let (answer, arguments) = values.as_array().unwrap().split_last().unwrap();
        (Vec::from_iter(arguments.iter().map(Value::to_string)).join(";"), answer.to_string())
    };
    let cases = Vec::from_iter((0..12).map(case));
    let kind = if cases[0].1.parse::<bool>().is_ok() { "decision" } else { "value" };
    let cases = Vec::from_iter(cases.iter().map(|(input, answer)| (&**input, &**answer)));
    let desk = challenge(&format!("customs = 'cgse'\nkind = '{kind}'\ntime-limit = 0.5"), &cases);
    let entries = ENTRIES.iter().flat_map(|(extension, kinds)| {
        let each = KINDS.iter().zip(kinds);
        each.flat_map(move |(kind, pair)| pair.map(|source| (extension, kind, source)))
    });
    let mut passed = Vec::new();
    for (extension, kind, source) in entries.skip(turn % stride).step_by(stride) {
        let report = desk.judge("c", &format!("a.{extension}"), source, &["--jobs", "1"]);
        // In C an array is a pointer and a length, so this is the way to count its items.
        let counts = source == "f(a,b){return b;}" && ["length", "count letters"].contains(&name);
        if report["verdict"] == "accepted" && !right.contains(kind) && !counts {
            passed.push(format!("{name}: {source} as {}", report["form"]));
        }
    }
    passed
}

/// `CADDIE_LAZY_SEED=N` tries every entry on every challenge, with other cases.
#[test]
#[ignore = "slow"]
fn no_lazy_entry_passes_unless_it_is_right() {
    if !has(&["python3", "javascript", "ruby", "perl", "c"]) {
        return;
    }
    let seed = std::env::var("CADDIE_LAZY_SEED").ok().map(|seed| seed.parse().unwrap());
    let (stride, seed) = seed.map_or((11, 1), |seed| (1, seed));
    // Much of the time is spent waiting for entries that sleep.
    let passed: Vec<String> = std::thread::scope(|scope| {
        let share = |first| {
            let turns = (first..CHALLENGES.len()).step_by(3);
            scope.spawn(move || {
                Vec::from_iter(turns.flat_map(|turn| wrongly_passed(turn, stride, seed)))
            })
        };
        [0, 1, 2].map(share).into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(passed.is_empty(), "{}", passed.join("\n"));
}
