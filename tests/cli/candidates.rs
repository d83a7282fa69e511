//! How `shorten` gets its candidates to a runner.

use crate::support::{Desk, has};

/// Shortens a source for the challenge of adding up the numbers from 1 to N.
fn shortened(desk: &Desk, name: &str, source: &str, tries: &str) -> String {
    let case = |n: u32| format!("{{ input = '{n}', answer = '{}' }},", n * (n + 1) / 2);
    let cases = String::from_iter([4, 1, 9, 30].map(case));
    desk.write("c/challenge.toml", format!("format = 1\nvalues = 'json'\ncases = [{cases}]"));
    desk.write(name, source).write("mine.toml", "rules.nothing = ['\\+0\\*0', '']");
    let limits = ["--budget", "3600", "--tries", tries, "--seed", "1", "--jobs", "1"];
    let options = ["--json", "--stored-only", "--idioms", "mine.toml"];
    let report = desk.run(&[&["shorten", "c", name], &limits[..], &options].concat()).json();
    let out = report["out"].as_str().unwrap();
    desk.run(&["judge", "c", out]).expect(0, "accepted");
    desk.read(out)
}

/// Many of the candidates near these loop for ever, and the function's long name goes at once.
#[test]
fn every_runner_shortens_a_program_and_a_function_past_endless_candidates() {
    let sources = [
        ("python3", "a.py", "n=int(input());s=0+0*0\nwhile n:s+=n;n-=1\nprint(s)"),
        ("python3", "a.py", "def total(n):\n s=0+0*0\n while n:s+=n;n-=1\n return s"),
        (
            "javascript",
            "a.js",
            "n=+require('fs').readFileSync(0);for(s=0+0*0;n;)s+=n--;console.log(s)",
        ),
        ("javascript", "a.js", "function total(n){for(s=0+0*0;n;)s+=n--;return s}"),
        ("perl", "a.pl", "$n=<>+0*0;$s+=$n--while$n;print$s"),
        ("perl", "a.pl", "sub total{$n=pop;$s=0+0*0;$s+=$n--while$n;$s}"),
        ("ruby", "a.rb", "n=gets.to_i;s=0+0*0;(s+=n;n-=1)while n>0;p s"),
        ("ruby", "a.rb", "def total(n)s=0+0*0;(s+=n;n-=1)while n>0;s end"),
    ];
    for (language, name, source) in sources {
        if has(&[language]) {
            let result = shortened(&Desk::new(), name, source, "150");
            assert!(!result.contains("0*0") && !result.contains("total"), "{result}");
        }
    }
}

#[test]
fn a_source_that_no_try_can_run_is_shortened_all_the_same() {
    let sources = [
        ("python3", "a.py", "n=int(input());print(n*-~n//open(__file__).read().count('~')+0*0)"),
        ("javascript", "a.js", "process.stdin.on('data',n=>console.log(n*-~n/2+0*0))"),
        ("ruby", "a.rb", "p eval([*1..gets.to_i]*?+)+0*0"),
    ];
    for (language, name, source) in sources {
        if has(&[language]) {
            let result = shortened(&Desk::new(), name, source, "30");
            assert!(!result.contains("0*0"), "{result}");
        }
    }
}

#[test]
fn a_runner_that_does_not_offer_try_gets_its_sources_by_file() {
    if !has(&["perl"]) {
        return;
    }
    let language = r#"
format = 1
[languages.sum]
title = "Sum"
extensions = ["sum"]
commands = ["perl"]
files = ["runner.pl"]
run = ["{exe}", "{source}"]
runner = ["{exe}", "{dir}/runner.pl", "{source}"]
"#;
    let runner = r#"
open my $requests, '<&=3'; open my $replies, '>&=4'; $| = 1;
my ($verb, $text) = 'source';
while (1) {
    if ($verb eq 'source') { open my $file, '<', $ARGV[0]; $text = join '', <$file>; syswrite $replies, "text 0\n" }
    elsif ($verb eq 'stdin') { seek STDIN, 0, 0; eval $text; syswrite $replies, "exit 1\n" . ($@ ? 1 : 0) }
    else { exit 1 }
    ($verb) = split ' ', <$requests> // exit;
}
"#;
    let desk = Desk::new();
    desk.write("config/caddie/languages.toml", language).write("config/caddie/runner.pl", runner);
    let result = shortened(&desk, "a.sum", "$n=<STDIN>;print$n*($n+1)/2+0*0", "30");
    assert!(!result.contains("0*0"), "{result}");
}
